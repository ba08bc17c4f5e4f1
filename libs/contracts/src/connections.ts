import { z } from 'zod';
import { Name, PageQuery, SecretHeaders, text, Timestamp } from './fields.ts';
import { ServerStatus, Variables } from './servers.ts';

export const ConnectionSpec = z.strictObject({
  label: text(60)
    .trim()
    .min(1)
    .regex(/^\P{C}*$/u, 'Use visible characters, on one line.')
    .describe('What people and models know the account by.'),
  headers: SecretHeaders.optional().describe("For a server with a URL. They stand in place of the server's own."),
  values: Variables.optional().describe("For a server from a template. None is taken from the server's own."),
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
  })
  .meta({ id: 'ConnectableServer' });
export type ConnectableServer = z.infer<typeof ConnectableServer>;
