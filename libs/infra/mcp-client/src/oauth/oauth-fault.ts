import { messageOf } from '@sluice/contracts';
import * as oidc from 'openid-client';

/** A step of OAuth failed. The message is fit to show: it never quotes a body, which could hold a secret. */
export class OAuthFault extends Error {
  constructor(
    message: string,
    /** The authorization server's own error code, if it refused rather than failed. */
    readonly refusal?: string,
  ) {
    super(message);
  }
}

export function asOAuthFault(error: unknown): OAuthFault {
  if (error instanceof OAuthFault) return error;
  const refusal = refusalIn(error);
  if (refusal) return new OAuthFault(`The authorization server answered ${refusal}.`, refusal);
  const cause =
    error instanceof Error && error.cause instanceof Error && !(error.cause instanceof SyntaxError)
      ? error.cause
      : error;
  return new OAuthFault(`The authorization server gave no usable answer: ${messageOf(cause)}`);
}

function refusalIn(error: unknown): string | undefined {
  // RFC 6749 answers a client that failed to authenticate in a header with a challenge.
  if (error instanceof oidc.WWWAuthenticateChallengeError && error.status === 401) return 'invalid_client';
  if (!(error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError)) return undefined;
  return /^[a-z_]{1,40}$/.test(error.error) ? error.error : 'an unknown error';
}
