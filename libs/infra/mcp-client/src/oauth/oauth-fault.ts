import { messageOf } from '@sluice/contracts';
import * as oidc from 'openid-client';

/** A step of OAuth failed. The message is fit to show: it never quotes a body, which could hold a secret. */
export class OAuthFault extends Error {
  constructor(
    message: string,
    /** The authorization server's error code, as RFC 6749 spells it, if it refused rather than failed. */
    readonly refusal?: string,
  ) {
    super(message);
  }
}

/** How providers spell the standard codes. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  invalid_grant: [
    // GitHub
    'bad_refresh_token',
    'bad_verification_code',
    // Slack
    'invalid_refresh_token',
    'invalid_code',
    'token_revoked',
    'token_expired',
    'account_inactive',
    // OpenID Connect
    'interaction_required',
    'login_required',
    'consent_required',
    // Any issuer
    'invalid_token',
    'expired_token',
    'refresh_token_expired',
  ],
  invalid_client: ['incorrect_client_credentials', 'invalid_client_id', 'bad_client_secret'],
  invalid_target: ['invalid_resource'],
  redirect_uri_mismatch: ['bad_redirect_uri'],
};

const OUTAGES = new Set([
  // Any issuer
  'server_error',
  'temporarily_unavailable',
  'slow_down',
  // Slack
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'ratelimited',
]);

const ADVICE = new Map([
  ['invalid_client', 'Check oauth.clientId and its secret or key. oauth.authMethod sets how a secret is sent.'],
  ['invalid_scope', 'Set oauth.scopes to those that this client may have.'],
  ['invalid_target', "If it doesn't take the parameter resource, set oauth.omitResource to true."],
  ['invalid_dpop_proof', 'oauth.dpop sets whether tokens are bound to a key.'],
  ['unauthorized_client', 'Allow the client this grant there, or change oauth.grant.'],
  ['unsupported_grant_type', 'Change oauth.grant to one that it offers.'],
  ['redirect_uri_mismatch', "Add Sluice's redirect URI, which ends in /sign-in/connection, to the client there."],
]);

/** `advice` stands in for the usual, which names the settings of a server's issuer. */
export function asOAuthFault(error: unknown, who = 'The authorization server', advice?: string): OAuthFault {
  if (error instanceof OAuthFault) return error;
  if (error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError)
    return refusedBy(who, error.error, String(error.error_description), advice);
  // RFC 6749 answers a client that failed to authenticate in a header with a challenge.
  if (error instanceof oidc.WWWAuthenticateChallengeError && error.status === 401)
    return refusedBy(who, 'invalid_client', '', advice);
  const { cause } = error as { cause?: unknown };
  if (cause instanceof Response) return new OAuthFault(`${who} answered HTTP ${cause.status}, and no OAuth error.`);
  const reason = cause instanceof Error && !(cause instanceof SyntaxError) ? cause : error;
  return new OAuthFault(`${who} gave no usable answer: ${messageOf(reason)}`);
}

/** A name that a peer chose, cut to a length and to characters that are fit for a message. */
export function quoted(name: string): string {
  return `"${name.slice(0, 200).replace(/[^!#-~]/g, '?')}"`;
}

function refusedBy(who: string, spelled: string, description: string, advice: string | undefined): OAuthFault {
  const code = /^[a-z_]{1,40}$/i.test(spelled) ? spelled.toLowerCase() : 'an unknown error';
  const entraCode = /\bAADSTS\d{4,8}\b/.exec(description)?.[0];
  const answered = `${who} answered ${code}${entraCode ? ` (${entraCode})` : ''}.`;
  if (OUTAGES.has(code)) return new OAuthFault(answered);
  const refusal = standardCodeOf(code, description);
  return new OAuthFault([answered, advice ?? ADVICE.get(refusal)].filter(Boolean).join(' '), refusal);
}

function standardCodeOf(code: string, description: string): string {
  // Some providers give one of these codes for everything, and say only in words what they refused.
  if (code === 'invalid_request' || code === 'unauthorized_client') {
    if (/\bresource\W+(request )?parameter/i.test(description)) return 'invalid_target';
    if (/\bdpop\b/i.test(description)) return 'invalid_dpop_proof';
    if (/refresh.token/i.test(description) && /invalid|expired|revoked|unknown/i.test(description))
      return 'invalid_grant';
  }
  return Object.keys(SPELLINGS).find((standard) => SPELLINGS[standard]!.includes(code)) ?? code;
}
