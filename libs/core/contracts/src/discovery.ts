import { z } from 'zod';
import { Effect } from './access.ts';
import { HttpUrl, Name, PageQuery, SecretHeaders, text } from './fields.ts';
import { ToolName } from './servers.ts';

export const VariantName = z
  .string()
  .max(63)
  .regex(/^[a-z0-9][a-z0-9_-]*$/, 'Use lower-case letters, digits, hyphens and underscores.');

const VariantFields = z.strictObject({
  tool: ToolName,
  frozen: z
    .record(text(256), z.unknown())
    .refine((frozen) => JSON.stringify(frozen).length <= 65_536, 'These are over 64 KB in all.'),
  show: z
    .array(text(256))
    .max(1000)
    .optional()
    .describe('The frozen arguments whose values callers may see. By default, none.'),
  description: text(20_000).optional(),
});

export const VariantSpec = VariantFields.refine(
  ({ frozen, show = [] }) => show.every((name) => Object.hasOwn(frozen, name)),
  {
    path: ['show'],
    message: 'Name only arguments that are frozen.',
  },
);
export type VariantSpec = z.infer<typeof VariantSpec>;
export const VariantStatus = z
  .enum(['ready', 'stopped', 'waiting'])
  .describe(
    '`stopped`: its tool no longer takes a frozen argument. `waiting`: the server has no approved tool of that name.',
  );

export const VariantQuery = PageQuery.extend({ status: VariantStatus.optional() });
export type VariantQuery = z.infer<typeof VariantQuery>;

export const Variant = z
  .object({
    server: Name,
    name: VariantName,
    ...VariantFields.shape,
    status: VariantStatus,
    reason: z.string().optional().describe('Why it has stopped.'),
  })
  .meta({ id: 'Variant' });
export type Variant = z.infer<typeof Variant>;

export const EffectConfirmation = z.strictObject({
  tools: z.array(ToolName).optional().describe('Only these. By default, every tool that has a suggestion.'),
});
export type EffectConfirmation = z.infer<typeof EffectConfirmation>;

export const ConfirmedEffects = z.object({ confirmed: z.array(z.object({ tool: z.string(), effect: Effect })) });
export type ConfirmedEffects = z.infer<typeof ConfirmedEffects>;

export const EmbedderSpec = z.strictObject({
  url: HttpUrl.describe("An OpenAI-compatible API's base, or its /embeddings route."),
  model: text(200).min(1),
  headers: SecretHeaders.optional(),
});
export type EmbedderSpec = z.infer<typeof EmbedderSpec>;

export const Embedder = z
  .object({
    url: z.string(),
    model: z.string(),
    secretNames: z.array(z.string()),
    status: z.enum(['embedding', 'ready', 'failing']),
    error: z.string().optional(),
  })
  .meta({ id: 'Embedder' });
export type Embedder = z.infer<typeof Embedder>;
