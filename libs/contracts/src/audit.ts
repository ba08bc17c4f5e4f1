import { z } from 'zod';
import { PageQuery, text, Timestamp } from './fields.ts';

export const AuditActor = z.object({
  id: z.string().nullable(),
  name: z.string(),
  kind: z.enum(['user', 'agent', 'operator', 'system', 'anonymous']),
  credential: z.string().nullable(),
  client: z.string().nullable(),
  onBehalfOf: z.string().nullable(),
});
export type AuditActor = z.infer<typeof AuditActor>;

const optionalText = z.string().nullable();

export const AuditRecord = z
  .object({
    v: z.literal(1),
    id: z.uuid(),
    seq: z.int(),
    time: Timestamp,
    tenant: z.string(),
    tenantId: z.string(),
    kind: z.string(),
    actor: AuditActor,
    sourceIp: optionalText,
    target: optionalText.describe('What an admin.* record changed, as its path below the tenant.'),
    via: z.enum(['direct', 'execute_tool', 'code']).nullable(),
    endpoint: optionalText,
    server: optionalText,
    tool: optionalText,
    connection: optionalText,
    definitionHash: optionalText,
    argumentsDigest: optionalText,
    decision: z.enum(['admitted', 'refused']),
    code: optionalText,
    outcome: z.enum(['ok', 'error', 'withheld', 'unknown']).nullable().describe('Null when refused.'),
    tokens: z.int(),
    window: optionalText,
    durationMs: z.int().nullable(),
    traceId: optionalText,
    detail: z.record(z.string(), z.unknown()).nullable().describe('What else the kind has to say. Never a secret.'),
    prevHash: z.string(),
    hash: z.string(),
  })
  .meta({ id: 'AuditRecord' });
export type AuditRecord = z.infer<typeof AuditRecord>;

const Filter = text(300).optional();

export const AuditQuery = PageQuery.extend({
  cursor: z.coerce.number().int().min(0).optional(),
  after: z.coerce.number().int().min(0).optional().describe('Only records with a greater sequence number.'),
  order: z.enum(['asc', 'desc']).default('asc'),
  id: z.uuid().optional(),
  kind: Filter.describe('A kind, or a family such as admin.*.'),
  actor: Filter.describe("An actor's name."),
  server: Filter,
  tool: Filter,
  decision: AuditRecord.shape.decision.optional(),
  code: Filter,
});
export type AuditQuery = z.infer<typeof AuditQuery>;
