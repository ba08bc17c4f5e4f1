// Each mock refuses what its provider's documentation says that it refuses, and answers in that provider's shape.
import type { Habits } from './mock-issuer.ts';

const NO_REGISTRATION = { registration_endpoint: undefined };
const words = (list = '') => list.split(' ').filter(Boolean);
const beyond = (list, allowed) => words(list).find((word) => !allowed.includes(word));

const github: Habits = {
  path: '/login/oauth',
  metadata: () => null,
  refuseSignIn: ({ prompt, scope }) => beyond(prompt, ['select_account']) ?? beyond(scope, ['repo', 'read:org']),
  answer({ error, scope, ...tokens }, { form, inHeader }) {
    if (inHeader || error === 'invalid_client') return [200, { error: 'incorrect_client_credentials' }];
    if (error) return [200, { error: form.refresh_token ? 'bad_refresh_token' : 'bad_verification_code' }];
    return [200, { ...tokens, token_type: 'bearer', scope: words(scope).join(',') }];
  },
};

const google: Habits = {
  path: '/',
  metadata: (origin) => ({ issuer: origin, scopes_supported: ['openid', 'email', 'profile'], ...NO_REGISTRATION }),
  refuseSignIn: ({ prompt, scope }) =>
    beyond(prompt, ['none', 'consent', 'select_account']) ?? words(scope).includes('offline_access'),
  answer({ refresh_token, ...rest }, { form, asked }) {
    if (rest.error) return undefined;
    const isOffline = asked.access_type === 'offline' && words(asked.prompt).includes('consent');
    return [200, { ...rest, ...(isOffline && form.code && { refresh_token }) }];
  },
};

const microsoft: Habits = {
  path: '/organizations/v2.0',
  metadata: (origin) => ({
    issuer: `${origin}/{tenantid}/v2.0`,
    code_challenge_methods_supported: undefined,
    scopes_supported: ['openid', 'profile', 'email', 'offline_access'],
    ...NO_REGISTRATION,
  }),
  refuseSignIn: ({ resource, prompt = 'login' }) =>
    (resource && 'AADSTS9010010') ||
    (!['login', 'none', 'consent', 'select_account'].includes(prompt) && 'AADSTS90023'),
  answer({ refresh_token, ...rest }, { form, asked }) {
    if (form.resource) return [400, { error: 'invalid_target', error_description: 'AADSTS9010010: No match.' }];
    if (rest.error) return undefined;
    if (form.refresh_token && !form.scope) return [200, { ...rest, access_token: 'for-another-api' }];
    // The ID token of a multi-tenant endpoint has an issuer that its metadata doesn't.
    const id_token = 'eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiJ0ZW5hbnQifQ.c2ln';
    const isOffline = words(asked.scope).includes('offline_access');
    const scope = rest.scope.replace(' offline_access', '');
    return [200, { ...rest, id_token, scope, ...(isOffline && { refresh_token }) }];
  },
};

const slack: Habits = {
  metadata: () => ({ code_challenge_methods_supported: undefined, ...NO_REGISTRATION }),
  refuseSignIn: ({ scope, prompt }) => scope!.includes(' ') || prompt,
  answer({ error, ...tokens }, { form }) {
    if (error === 'invalid_client') return [200, { ok: false, error: 'bad_client_secret' }];
    if (error) return [200, { ok: false, error: form.refresh_token ? 'invalid_refresh_token' : 'invalid_code' }];
    const ofUser = { ...tokens, token_type: 'user' };
    const ofBot = { access_token: 'xoxb-of-the-bot', token_type: 'bot' };
    return [200, form.code ? { ok: true, ...ofBot, authed_user: { id: 'U1', ...ofUser } } : { ok: true, ...ofUser }];
  },
};

const atlassian: Habits = {
  path: '/VCeDsk8ZHncYF1g2',
  metadata: (origin) => ({ issuer: origin }),
  refuseSignIn: ({ prompt }) => prompt !== 'consent',
  answer({ refresh_token, ...rest }, { asked }) {
    if (rest.error) return [403, { error: 'unauthorized_client', error_description: 'refresh_token is invalid' }];
    const scope = rest.scope.replace(' offline_access', '');
    return [200, { ...rest, scope, ...(words(asked.scope).includes('offline_access') && { refresh_token }) }];
  },
};

export const PROVIDERS = {
  github: { habits: github, scopes: ['repo', 'read:org'] },
  google: { habits: google, scopes: ['https://www.googleapis.com/auth/drive.readonly', 'email'] },
  microsoft: { habits: microsoft, scopes: ['api://notes/read', 'api://notes/write'] },
  slack: { habits: slack, scopes: ['search:read.public', 'chat:write'] },
  atlassian: { habits: atlassian, scopes: ['read:jira-work', 'write:jira-work'] },
};
