import { z } from 'zod';
import { Name, PageQuery, text, Timestamp } from './fields.ts';
import { LIMITS } from './limits.ts';

const Tokens = z.int().min(0).max(1_000_000_000);

export const FrozenCode = z.enum(['tokens', 'retrievals', 'sealed', 'closed']);
export type FrozenCode = z.infer<typeof FrozenCode>;

const terms = {
  stage: z.enum(['request', 'generation']).describe('Whether `begin-generation` seals it, or leaves it open.'),
  maxTokens: Tokens,
  maxRetrievals: z.int().min(0).max(1_000_000_000),
  onOverflow: z.enum(['freeze', 'refuse']).default('freeze').describe('What an admission past the token budget does.'),
};

export const WindowSpec = z.strictObject({
  ...terms,
  owner: text(200).optional().describe('The component that decides what is admitted.'),
  parent: z.guid().optional(),
});
export type WindowSpec = z.infer<typeof WindowSpec>;

export const WindowSummary = z
  .object({
    id: z.uuid(),
    principal: z.string(),
    owner: z.string().nullable(),
    parent: z.uuid().nullable(),
    ...terms,
    tokens: z.int().describe('What it holds now.'),
    retrievals: z.int(),
    spentTokens: z.int().describe('All that it and the windows below it have admitted. No compaction lowers this.'),
    frozenCode: FrozenCode.nullable(),
    frozenReason: z.string().nullable(),
    outsideContent: z.boolean().describe('Whether it, or a window below it, has admitted outside content.'),
    createdAt: Timestamp,
    generationAt: Timestamp.nullable(),
    closedAt: Timestamp.nullable(),
    closedReason: z.string().nullable(),
  })
  .meta({ id: 'WindowSummary' });
export type WindowSummary = z.infer<typeof WindowSummary>;

export const Window = z.object({ ...WindowSummary.shape, admitted: z.array(z.string()) }).meta({ id: 'Window' });
export type Window = z.infer<typeof Window>;

export const WindowQuery = PageQuery.extend({
  parent: z.guid().optional(),
  principal: Name.optional(),
  frozenCode: FrozenCode.optional(),
});
export type WindowQuery = z.infer<typeof WindowQuery>;

export const WindowEvent = z
  .object({
    seq: z.int(),
    time: Timestamp,
    kind: z.enum(['admitted', 'refused', 'frozen', 'generation', 'compacted', 'closed']),
    label: z.string().nullable(),
    tokens: z.int().describe('What was asked for. For a compaction, the change.'),
    total: z.int().describe('What the window held afterwards.'),
    code: FrozenCode.nullable(),
    reason: z.string().nullable(),
    admission: z.uuid().nullable().describe('The id of its audit record.'),
  })
  .meta({ id: 'WindowEvent' });
export type WindowEvent = z.infer<typeof WindowEvent>;

export const WindowEndings = z.object({
  items: z.array(z.object({ owner: z.string().nullable(), frozenCode: FrozenCode.nullable(), windows: z.int() })),
});
export type WindowEndings = z.infer<typeof WindowEndings>;

export const Candidate = z.strictObject({ label: text(500).min(1), tokens: Tokens, score: z.number().optional() });
export type Candidate = z.infer<typeof Candidate>;

export const Candidates = z.strictObject({
  candidates: z.array(Candidate).max(LIMITS.candidatesPerRequest),
  keep: z.int().min(0).optional().describe('Cut to this many, the best by score first.'),
});
export type Candidates = z.infer<typeof Candidates>;

export const Admissions = z.object({
  admitted: z.array(z.string()),
  refused: z.array(z.object({ label: z.string(), code: FrozenCode, reason: z.string() })),
  skipped: z.array(z.string()).describe('Cut by `keep`, or not reached.'),
});
export type Admissions = z.infer<typeof Admissions>;

export const Compaction = z.strictObject({ evictedTokens: Tokens, summaryTokens: Tokens.default(0) });
export type Compaction = z.infer<typeof Compaction>;

export const Closing = z.strictObject({ reason: text(1000).optional() });
export type Closing = z.infer<typeof Closing>;

export const WindowKeySpec = z.strictObject({ expiresAt: Timestamp.optional() });
export type WindowKeySpec = z.infer<typeof WindowKeySpec>;

export const WindowKey = z.object({ secret: z.string(), expiresAt: Timestamp });
export type WindowKey = z.infer<typeof WindowKey>;
