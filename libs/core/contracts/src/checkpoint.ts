import { z } from 'zod';
import { Timestamp } from './fields.ts';

export const Checkpoint = z
  .object({
    v: z.literal(1),
    type: z.literal('checkpoint'),
    tenant: z.string(),
    tenantId: z.string(),
    seq: z.int(),
    hash: z.string().describe('Of the record with this sequence number.'),
    time: Timestamp,
    keyId: z.string(),
    signature: z.string(),
  })
  .meta({ id: 'Checkpoint' });
export type Checkpoint = z.infer<typeof Checkpoint>;
