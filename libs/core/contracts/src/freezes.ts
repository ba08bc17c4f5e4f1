import { z } from 'zod';
import { Name, text, Timestamp } from './fields.ts';

export const FreezeSpec = z.strictObject({
  stops: z.enum(['writes', 'all']).describe('`writes` stops every tool whose effect is not `read`.'),
  reason: text(500).trim().min(1, 'Say why. Models are told this.').describe('Models are told this.'),
});
export type FreezeSpec = z.infer<typeof FreezeSpec>;

export const Freeze = z
  .object({
    of: z.enum(['tenant', 'server', 'principal']),
    name: Name.nullable().describe('Of the server or the principal.'),
    ...FreezeSpec.shape,
    frozenBy: z.string(),
    frozenAt: Timestamp,
  })
  .meta({ id: 'Freeze' });
export type Freeze = z.infer<typeof Freeze>;

export type FreezeTarget = Pick<Freeze, 'of' | 'name'>;

/** Returns a freeze's key, which is also its path below `freezes/`. */
export function freezePath({ of, name }: FreezeTarget): string {
  return of === 'tenant' ? of : `${of}s/${name}`;
}
