import { createHash } from 'node:crypto';

export const DIRECTORY = '72f988bf-86f1-41af-91ab-2d7cd011db47';
/** The id of the application that stands for the MCP URL at Entra. */
export const API_ID = '6e74172b-be56-4843-9ff4-e66a39bb12e3';

const OIDC = ['openid', 'profile', 'email'];
const listed = (name, groups) => (groups.length > 0 ? { [name]: groups } : {});
const pairwise = (id, app) => createHash('sha256').update(`${id} ${app}`).digest('base64url');

function entraGroups({ id, groups }) {
  if (groups.length <= 200) return listed('groups', groups);
  const endpoint = `https://graph.windows.net/${DIRECTORY}/users/${id}/getMemberObjects`;
  return { _claim_names: { groups: 'src1' }, _claim_sources: { src1: { endpoint } } };
}

const wantsOffline = ({ scopes }) => scopes.includes('offline_access');
const oktaProfile = ({ id, email }) => ({ sub: id, email, preferred_username: email });

/** What each vendor's documentation says that it takes and gives. None of them sends an empty list of groups. */
export const VENDORS = {
  okta: {
    path: '',
    scopes: [...OIDC, 'offline_access', 'groups'],
    givesRefreshToken: wantsOffline,
    // Beside an access token, the organisation's server gives a thin ID token.
    idToken: (account) => ({ ver: 1, ...oktaProfile(account) }),
    userInfo: (account, { scopes }) => ({
      ...oktaProfile(account),
      email_verified: true,
      ...(scopes.includes('groups') && listed('groups', account.groups)),
    }),
    tokenPath: '/oauth2/default',
    accessToken: ({ id, email }) => ({ ver: 1, sub: email, uid: id, cid: 'editor', scp: ['mcp:read'] }),
  },
  entra: {
    path: `/${DIRECTORY}/v2.0`,
    scopes: [...OIDC, 'offline_access', 'User.Read'],
    givesRefreshToken: wantsOffline,
    idToken: (account, { clientId }) => ({
      sub: pairwise(account.id, clientId),
      oid: account.id,
      tid: DIRECTORY,
      preferred_username: account.email,
      email: account.email,
      xms_edov: '1',
      ...entraGroups(account),
    }),
    userInfo: ({ id, email }, { clientId }) => ({ sub: pairwise(id, clientId), email }),
    accessToken: (account) => ({
      aud: API_ID,
      sub: pairwise(account.id, API_ID),
      oid: account.id,
      tid: DIRECTORY,
      azp: 'editor',
      preferred_username: account.email,
      scp: 'Tools.Read',
      ...entraGroups(account),
    }),
  },
  google: {
    path: '',
    scopes: OIDC,
    // Google gives one unasked only at a person's first consent, which is taken to be past.
    givesRefreshToken: ({ access_type, prompt }) => access_type === 'offline' && prompt === 'consent',
    idToken: ({ id, email }) => ({ sub: id, email, email_verified: true, hd: email.split('@')[1] }),
  },
  auth0: {
    path: '/',
    scopes: [...OIDC, 'offline_access'],
    givesRefreshToken: wantsOffline,
    idToken: ({ id, email, groups }) => ({
      sub: `auth0|${id}`,
      email,
      email_verified: true,
      name: email,
      ...listed('https://example.com/groups', groups),
    }),
    accessToken: ({ id }) => ({ sub: `auth0|${id}`, azp: 'editor', scope: 'openid mcp:read' }),
  },
  cognito: {
    path: '/eu-west-1_AbCdEfGhI',
    scopes: [...OIDC, 'phone'],
    givesRefreshToken: () => true,
    idToken: ({ id, email, groups }) => ({
      sub: id,
      token_use: 'id',
      'cognito:username': id,
      email,
      email_verified: true,
      ...listed('cognito:groups', groups),
    }),
    userInfo: ({ id, email }) => ({ sub: id, username: id, email, email_verified: 'true' }),
    accessToken: ({ id, groups }) => ({
      sub: id,
      aud: undefined,
      token_use: 'access',
      client_id: 'editor',
      username: id,
      scope: 'tools/read',
      ...listed('cognito:groups', groups),
    }),
  },
  keycloak: {
    path: '/realms/company',
    scopes: [...OIDC, 'offline_access'],
    givesRefreshToken: () => true,
    idToken: ({ id, email, groups }) => ({
      sub: id,
      typ: 'ID',
      preferred_username: email.split('@')[0],
      email,
      email_verified: true,
      ...listed(
        'groups',
        groups.map((group) => `/${group}`),
      ),
    }),
    accessToken: ({ id }) => ({ sub: id, typ: 'Bearer', azp: 'editor', scope: 'profile mcp:read' }),
  },
};
