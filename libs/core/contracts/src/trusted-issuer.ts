import { z } from 'zod';
import { ScopeName, text } from './fields.ts';
import { ClaimMapping, IdentitySpec } from './identity.ts';
import { LIMITS } from './limits.ts';

// RFC 6749's scope-token, which is also what may stand between the quotes of a challenge.
const IssuerScope = z.string().regex(/^[!#-[\]-~]{1,200}$/, 'A scope is printable ASCII with no space.');

export const TrustedIssuerSpec = z.strictObject({
  issuer: IdentitySpec.shape.issuer.describe("Exactly as in its tokens' iss."),
  audience: text(500)
    .min(1)
    .optional()
    .describe("Left out, it is the tenant's MCP URL, or an endpoint's, which binds the token to that endpoint."),
  scopeClaim: text(200).min(1).default('scope'),
  scopeMapping: z
    .record(IssuerScope, ScopeName.nullable())
    .default({})
    .describe(
      "The tenant's scope for each of the issuer's, or null for none. While it is empty, both have the same names.",
    ),
  defaultScopes: z.array(ScopeName).max(200).default([]).describe('Every token has these.'),
  principalKind: z.enum(['user', 'agent']).default('user').describe('Of a principal made for a new subject.'),
  ...ClaimMapping.shape,
});
export type TrustedIssuerSpec = z.infer<typeof TrustedIssuerSpec>;

export const TrustedIssuer = z
  .object({ ...TrustedIssuerSpec.shape, jwksUrl: z.string().describe('Found by discovery, when it was saved.') })
  .meta({ id: 'TrustedIssuer' });
export type TrustedIssuer = z.infer<typeof TrustedIssuer>;

export const TokenTest = z.strictObject({
  trustedIssuer: TrustedIssuerSpec,
  token: text(LIMITS.requestHeaderBytes).trim().min(1).describe('An access token of that issuer.'),
});
export type TokenTest = z.infer<typeof TokenTest>;
