import { type Stack, until } from '@sluice/testing';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { beforeAll, expect, it } from 'vitest';
import { connectTo, startGuarded } from '../connections/issuers/guarded-server.ts';
import { type Keycloak, user } from './programs/keycloak.ts';

const MACHINE = { grant: 'client_credentials', clientId: 'machine', clientSecret: 'secret of the machine: 100%+' };
const POLICY = 'org.keycloak.services.clientregistration.policy.ClientRegistrationPolicy';

/** The cases in which Keycloak gives the tokens for a server. They share the one Keycloak of their test file. */
export function keycloakAsIssuer(stack: Stack, keycloak: () => Keycloak): void {
  let issuer;

  beforeAll(async () => {
    issuer = await keycloak().realm({
      realm: 'notes',
      revokeRefreshToken: true,
      users: [user('ann', { realmRoles: ['default-roles-notes'] })],
      clients: [{ clientId: MACHINE.clientId, secret: MACHINE.clientSecret, serviceAccountsEnabled: true }],
    });
    // Keycloak lets no host register a client until its administrator says which may.
    const policies = await keycloak().admin('GET', `notes/components?type=${POLICY}`);
    const { id } = policies.find(({ providerId }) => providerId === 'trusted-hosts');
    await keycloak().admin('DELETE', `notes/components/${id}`);
  }, 180_000);

  async function setUp(dpop) {
    const keys = createRemoteJWKSet(new URL(`${issuer}/protocol/openid-connect/certs`), { timeoutDuration: 60_000 });
    const holderOf = async (token) => {
      const { payload } = await jwtVerify(token, keys, { issuer });
      return { account: payload.preferred_username, jkt: payload.cnf?.jkt };
    };
    const notes = await startGuarded(stack, { issuer, holderOf, scopes: ['profile'], dpop });
    return { notes, ...(await connectTo(stack, notes.url, (url, name) => keycloak().signIn(url, name))) };
  }

  const kinds = [
    ['bearer', false],
    ['DPoP', true],
  ];

  it.each(kinds)('registers, signs in, refreshes and revokes, with %s tokens', async (_, dpop) => {
    const { notes, tenant, at, put, signIn, read } = await setUp(dpop);
    await put({});
    await signIn('ann');
    // The second refresh uses the token that replaced the first.
    for (let refreshes = 0; refreshes < 2; refreshes++) {
      notes.expireTokens();
      expect(await read()).toBe('notes of ann');
    }
    await tenant.admin.delete(at());
    const revoked = await until('the record', async () => (await tenant.records('kind=connection.revoked'))[0]);
    expect(revoked.outcome).toBe('ok');
  });

  it.each(kinds)('gives %s tokens for client credentials', async (_, dpop) => {
    const { put, settled, read } = await setUp(dpop);
    await put(MACHINE);
    expect([(await settled()).status, await read()]).toEqual(['ready', 'notes of service-account-machine']);
  });
}
