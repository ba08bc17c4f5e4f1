import { z } from 'zod';

export const Severity = z.enum(['high', 'medium', 'low']);
export type Severity = z.infer<typeof Severity>;

export const Finding = z
  .object({
    rule: z.string(),
    severity: Severity.describe('`high` flags the definition.'),
    path: z.string().describe('A JSON Pointer into the definition.'),
    excerpt: z.string().describe("The server's words, with invisible characters written out."),
  })
  .meta({ id: 'Finding' });
export type Finding = z.infer<typeof Finding>;
