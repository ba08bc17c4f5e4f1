import { z } from 'zod';
import { Name, PageQuery, SecretHeaders, text, Timestamp } from './fields.ts';
import { ServerStatus, Variables } from './servers.ts';

const GrantType = z.enum(['authorization_code', 'client_credentials']);
const ClientId = text(2000).min(1);
const ClientSecret = text(4000).min(1);
const Scope = text(500).regex(/^[!#-[\]-~]+$/, 'A scope has no space, quote or backslash.');

export const OAuthSpec = z
  .strictObject({
    grant: GrantType.default('authorization_code'),
    clientId: ClientId.optional().describe("Without it, the server's OAuth client is used, or Sluice registers one."),
    clientSecret: ClientSecret.optional(),
    privateKey: text(8000).min(1).optional().describe('In PEM, for `private_key_jwt`.'),
    signingAlgorithm: z.enum(['ES256', 'ES384', 'RS256', 'PS256', 'EdDSA']).optional(),
    scopes: z.array(Scope).max(100).optional().describe('Without them, the server says which.'),
  })
  .refine(
    ({ grant, clientId, clientSecret, privateKey }) =>
      clientId || !(grant === 'client_credentials' || clientSecret || privateKey),
    {
      path: ['clientId'],
      error: 'Give the client ID too.',
    },
  )
  .refine(({ clientSecret, privateKey }) => !(clientSecret && privateKey), {
    path: ['privateKey'],
    error: 'Give a client secret or a private key, not both.',
  });
export type OAuthSpec = z.infer<typeof OAuthSpec>;

export const ConnectionSpec = z.strictObject({
  label: text(60)
    .trim()
    .min(1)
    .regex(/^\P{C}*$/u, 'Use visible characters, on one line.')
    .describe('What people and models know the account by.'),
  headers: SecretHeaders.optional().describe("For a server with a URL. They stand in place of the server's own."),
  values: Variables.optional().describe("For a server from a template. None is taken from the server's own."),
  oauth: OAuthSpec.optional().describe(
    'For a server with a URL. With neither this nor `headers`, both stay as they are.',
  ),
});
export type ConnectionSpec = z.infer<typeof ConnectionSpec>;

export const OwnerQuery = z.strictObject({
  owner: Name.optional().describe('The principal whose personal connection it is.'),
});
export type OwnerQuery = z.infer<typeof OwnerQuery>;

export const ConnectionQuery = PageQuery.extend(OwnerQuery.shape);
export type ConnectionQuery = z.infer<typeof ConnectionQuery>;

export const Connection = z
  .object({
    server: Name,
    name: Name,
    owner: Name.nullable().describe('Null for a shared one.'),
    label: z.string(),
    secretNames: z.array(z.string()),
    oauth: z.object({ grant: GrantType, signedIn: z.boolean(), scopes: z.array(z.string()) }).optional(),
    status: ServerStatus,
    error: z.string().optional(),
    toolCount: z.int(),
    indexedAt: Timestamp.nullable(),
  })
  .meta({ id: 'Connection' });
export type Connection = z.infer<typeof Connection>;

export const ConnectableServer = z
  .object({
    name: Name,
    description: z.string(),
    host: z.string().nullable().describe('Where credentials would go. Null for a template.'),
    template: Name.nullable(),
    inputs: z.array(z.string()).describe("The template's, whose values a connection gives."),
    needsAccount: z.boolean(),
    oauth: z.boolean().describe('Whether the server is known to want OAuth.'),
  })
  .meta({ id: 'ConnectableServer' });
export type ConnectableServer = z.infer<typeof ConnectableServer>;

export const AuthorizationAnswer = z.strictObject({
  query: text(16_000).describe('The query string that the redirect URI was opened with.'),
});
export type AuthorizationAnswer = z.infer<typeof AuthorizationAnswer>;

export const OAuthClientSpec = z.strictObject({ clientId: ClientId, clientSecret: ClientSecret.optional() });
export type OAuthClientSpec = z.infer<typeof OAuthClientSpec>;

export const ServerOAuthClient = z
  .object({ clientId: z.string(), redirectUri: z.string() })
  .meta({ id: 'ServerOAuthClient' });
export type ServerOAuthClient = z.infer<typeof ServerOAuthClient>;

export const ClientMetadataDocument = z.looseObject({
  client_id: z.string(),
  client_name: z.string(),
  redirect_uris: z.array(z.string()),
});
export type ClientMetadataDocument = z.infer<typeof ClientMetadataDocument>;
