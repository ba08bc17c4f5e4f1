import { Name, type TrustedIssuerSpec } from '@sluice/contracts';
import { type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { IssuerUnavailable } from './issuer-keys.ts';

const ASYMMETRIC = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

/** Only `nbf` has this tolerance, since the issuer's clock may be ahead. Expiry is judged exactly. */
const CLOCK_SKEW_SECONDS = 30;

export interface VerifiedJwt {
  readonly claims: JWTPayload & { readonly sub: string };
  readonly expiresMs: number;
  /** The endpoints that the token's audience binds it to, or undefined if it is for the whole tenant. */
  readonly endpoints: readonly string[] | undefined;
}

/** Undefined for a token that is not this issuer's, for this tenant, now. Throws only `IssuerUnavailable`. */
export async function verifyJwt(
  token: string,
  keys: JWTVerifyGetKey,
  { issuer, audience }: TrustedIssuerSpec,
  mcpUrl: string,
): Promise<VerifiedJwt | undefined> {
  const options = { issuer, audience, algorithms: ASYMMETRIC, clockTolerance: CLOCK_SKEW_SECONDS };
  const verified = await jwtVerify(token, keys, options).catch((error: unknown) => {
    if (error instanceof IssuerUnavailable) throw error;
  });
  if (!verified) return undefined;

  const { sub, exp = 0, aud, cnf } = verified.payload;
  const expiresMs = exp * 1000;
  // A token with `cnf` is bound to a key whose proof Sluice does not check, so it is no bearer token.
  if (typeof sub !== 'string' || !sub || expiresMs <= Date.now() || cnf !== undefined) return undefined;

  if (isIdToken(verified.payload)) return undefined;

  const audiences = [aud].flat().filter((value) => typeof value === 'string');
  const endpoints = audience !== undefined || audiences.includes(mcpUrl) ? undefined : endpointsIn(audiences, mcpUrl);
  return endpoints?.length === 0 ? undefined : { claims: { ...verified.payload, sub }, expiresMs, endpoints };
}

/** Where the audience is a client's id, that client's ID tokens carry it too. They prove a sign-in, and grant nothing. */
function isIdToken({ at_hash, c_hash, token_use, typ, nonce, scope, scp }: JWTPayload): boolean {
  const isMarked = at_hash !== undefined || c_hash !== undefined || token_use === 'id' || typ === 'ID';
  return isMarked || (nonce !== undefined && scope === undefined && scp === undefined);
}

function endpointsIn(audiences: readonly string[], mcpUrl: string): string[] {
  return audiences
    .filter((url) => url.startsWith(`${mcpUrl}/`))
    .map((url) => url.slice(mcpUrl.length + 1))
    .filter((name) => Name.safeParse(name).success);
}
