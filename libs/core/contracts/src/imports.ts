import { z } from 'zod';
import { Name, text } from './fields.ts';

export const ImportOptions = z.strictObject({
  dryRun: z.stringbool().default(false).describe('Report, but change nothing.'),
});
export type ImportOptions = z.infer<typeof ImportOptions>;

export const ImportEnvelope = z.strictObject({
  file: z.string(),
  values: z.record(z.string(), text(16_384)).default({}),
});
export type ImportEnvelope = z.infer<typeof ImportEnvelope>;

export const ImportedServer = z
  .object({
    name: Name,
    source: z.string().describe('What the file calls it.'),
    url: z.string().optional().describe('With placeholders unfilled, and what looks like a secret hidden.'),
    command: z.string().optional(),
    args: z.array(z.string()).optional(),
    secretNames: z.array(z.string()).describe('The names of its headers or variables.'),
    status: z
      .enum(['new', 'unchanged', 'incomplete', 'refused'])
      .describe('Only a dry run has the last two. An import skips those servers.'),
  })
  .meta({ id: 'ImportedServer' });
export type ImportedServer = z.infer<typeof ImportedServer>;

export const SkippedServer = z
  .object({
    name: z.string(),
    cause: z.enum(['disabled', 'duplicate', 'invalid', 'conflict', 'incomplete', 'refused']),
    reason: z.string(),
  })
  .meta({ id: 'SkippedServer' });
export type SkippedServer = z.infer<typeof SkippedServer>;

export const Placeholder = z
  .object({ name: z.string(), description: z.string().optional(), servers: z.array(Name) })
  .meta({ id: 'Placeholder' });
export type Placeholder = z.infer<typeof Placeholder>;

export const ImportReport = z
  .object({
    dryRun: z.boolean(),
    servers: z.array(ImportedServer),
    skipped: z.array(SkippedServer),
    warnings: z.array(z.string()),
    placeholders: z.array(Placeholder).describe('Those that still need a value.'),
  })
  .meta({ id: 'ImportReport' });
export type ImportReport = z.infer<typeof ImportReport>;
