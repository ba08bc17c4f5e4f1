import { z } from 'zod';
import { SET_BY_SLUICE } from './fields.ts';

/** These headers carry the server's credential, or mean something to MCP, to HTTP or to a proxy on the way. */
const RESERVED =
  /^(authorization|cookie|origin|user-agent|last-event-id|trailer|forwarded|via|(mcp|proxy|content|sec)-.*)$/i;

const HeaderName = z
  .string()
  .max(128)
  .regex(/^[a-z][a-z\d-]*$/i, 'Use letters, digits and hyphens, and start with a letter.')
  .refine((name) => !SET_BY_SLUICE.test(name) && !RESERVED.test(name), 'This header is reserved. Choose another name.');

export const ForwardedIdentity = z
  .strictObject({
    headers: z
      .strictObject({
        principal: HeaderName.optional(),
        email: HeaderName.optional(),
        roles: HeaderName.optional(),
        tenant: HeaderName.optional(),
      })
      .optional()
      .describe('The header that carries each fact.'),
    jwt: z.strictObject({ header: HeaderName }).optional().describe('The header that carries a JWT signed by Sluice.'),
  })
  .refine((identity) => {
    const names = identityHeaderNames(identity);
    return new Set(names).size === names.length;
  }, 'Give each header a name of its own.');
export type ForwardedIdentity = z.infer<typeof ForwardedIdentity>;

interface NamedHeaders {
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly jwt?: { readonly header: string };
}

/** Returns the headers' names in lower case. With none, the server is told nothing. */
export function identityHeaderNames({ headers = {}, jwt }: NamedHeaders = {}): string[] {
  return [...Object.values(headers), jwt?.header].flatMap((name) => name?.toLowerCase() ?? []);
}

export const IdentityKeySet = z
  .object({
    keys: z.array(
      z.object({
        kty: z.literal('EC'),
        crv: z.literal('P-256'),
        x: z.string(),
        y: z.string(),
        kid: z.string(),
        alg: z.literal('ES256'),
        use: z.literal('sig'),
      }),
    ),
  })
  .meta({ id: 'IdentityKeySet' });
export type IdentityKeySet = z.infer<typeof IdentityKeySet>;
