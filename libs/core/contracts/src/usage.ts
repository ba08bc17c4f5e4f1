import { z } from 'zod';
import { PageQuery, text, Timestamp } from './fields.ts';

const Filter = text(300).optional();

export const UsageQuery = PageQuery.extend({
  cursor: z.coerce.number().int().min(0).optional(),
  since: Timestamp.optional().describe('By default, a day ago.'),
  until: Timestamp.optional(),
  step: z
    .enum(['minute', 'hour', 'day'])
    .optional()
    .describe('Without it, totals. Minutes are kept for two days, and days are in UTC.'),
  by: z.enum(['tool', 'server', 'principal']).optional(),
  server: Filter,
  tool: Filter,
  principal: Filter,
});
export type UsageQuery = z.infer<typeof UsageQuery>;

export const Usage = z
  .object({
    time: Timestamp.nullable(),
    principal: z.string().nullable(),
    server: z.string().nullable(),
    tool: z.string().nullable(),
    calls: z.int().describe('Calls, searches, reads and prompts, refused ones included.'),
    refusals: z.int(),
    errors: z.int().describe('Admitted, with an outcome other than ok.'),
    tokens: z.int(),
    savedTokens: z.int().describe('What collapsed lists would have cost in full, less what they did.'),
    p50Ms: z.int().nullable(),
    p95Ms: z.int().nullable(),
  })
  .meta({ id: 'Usage' });
export type Usage = z.infer<typeof Usage>;
