import { messageOf, Name, type TrustedIssuerSpec } from '@sluice/contracts';
import { errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { presetOf, speaksFor } from '../presets/presets.ts';
import { IssuerUnavailable } from './issuer-keys.ts';

const ASYMMETRIC = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

/** Only `nbf` has this tolerance, since the issuer's clock may be ahead. Expiry is judged exactly. */
const CLOCK_SKEW_SECONDS = 30;
const MAX_QUOTED = 200;
const EXPIRED = 'It has expired (exp).';

export interface VerifiedJwt {
  readonly claims: JWTPayload & { readonly sub: string };
  readonly expiresMs: number;
  /** The endpoints that the token's audience binds it to, or undefined if it is for the whole tenant. */
  readonly endpoints: readonly string[] | undefined;
}

/** The token is not this issuer's, for this tenant, now. The message names settings only once the signature has held. */
export class TokenRefused extends Error {}

/** Throws only `TokenRefused` and `IssuerUnavailable`. */
export async function verifyJwt(
  token: string,
  keys: JWTVerifyGetKey,
  spec: TrustedIssuerSpec,
  mcpUrl: string,
): Promise<VerifiedJwt> {
  const options = { algorithms: ASYMMETRIC, clockTolerance: CLOCK_SKEW_SECONDS };
  const { payload } = await jwtVerify(token, keys, options).catch((error: unknown) => {
    throw error instanceof IssuerUnavailable ? error : new TokenRefused(explain(error, spec));
  });
  const { iss, sub, exp, cnf } = payload;
  if (!isIssuer(iss, spec)) throw new TokenRefused(`Its issuer (iss) is ${quote(iss)}, and not ${spec.issuer}.`);
  if (typeof sub !== 'string' || !sub) throw new TokenRefused('It has no subject (sub).');
  if (exp === undefined) throw new TokenRefused('It has no expiry (exp).');
  if (exp * 1000 <= Date.now()) throw new TokenRefused(EXPIRED);
  if (cnf !== undefined) throw new TokenRefused('It is bound to a key (cnf), whose proof Sluice does not check.');
  if (isIdToken(payload)) throw new TokenRefused('It is an ID token. Send the access token.');
  return { claims: { ...payload, sub }, expiresMs: exp * 1000, endpoints: endpointsOf(payload, spec, mcpUrl) };
}

function explain(error: unknown, { issuer }: TrustedIssuerSpec): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (error instanceof errors.JWTClaimValidationFailed) {
    const isEarly = error.claim === 'nbf' && error.reason === 'check_failed';
    return isEarly
      ? "It is not valid yet (nbf). Compare the issuer's clock with Sluice's."
      : `Its ${error.claim} is malformed.`;
  }
  if (error instanceof errors.JOSEAlgNotAllowed) return 'Its signature (alg) is not RSA, ECDSA or Ed25519.';
  if (error instanceof errors.JWKSNoMatchingKey) return `It is not signed with a key (kid) of ${issuer}.`;
  if (error instanceof errors.JWSSignatureVerificationFailed) return `Its signature is not that of ${issuer}.`;
  return `It can't be read as a signed JWT: ${messageOf(error).slice(0, MAX_QUOTED)}.`;
}

function quote(claim: unknown): string {
  return claim === undefined ? 'missing' : JSON.stringify(claim).slice(0, MAX_QUOTED);
}

/** Entra's access tokens name its first version as their issuer unless the application asks for the second. */
function isIssuer(iss: unknown, spec: TrustedIssuerSpec): boolean {
  if (iss === spec.issuer) return true;
  return typeof iss === 'string' && presetOf(spec) === 'entra' && speaksFor(spec, iss);
}

function endpointsOf(payload: JWTPayload, spec: TrustedIssuerSpec, mcpUrl: string): string[] | undefined {
  const [preset, wanted] = [presetOf(spec), spec.audience ?? mcpUrl];
  // Cognito names an audience only when it is asked for a resource, and otherwise only the client.
  const given = payload.aud ?? (preset === 'cognito' && payload.token_use === 'access' ? payload.client_id : undefined);
  const audiences = [given].flat().filter((value) => typeof value === 'string');
  // Entra writes an application as its id or as `api://ID`, by the token's version.
  const spell = (audience: string) =>
    preset === 'entra' ? audience.replace(/^api:\/\/(?=[\da-f-]{36}$)/, '') : audience;
  if (audiences.some((audience) => spell(audience) === spell(wanted))) return undefined;
  const endpoints = spec.audience === undefined ? endpointsIn(audiences, mcpUrl) : [];
  if (endpoints.length === 0) throw new TokenRefused(`Its audience (aud) is ${quote(given)}, and not ${wanted}.`);
  return endpoints;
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
