import { z } from 'zod';
import { Limits, Ranker } from './access.ts';
import { Name, text, Timestamp } from './fields.ts';

export const TenantSpec = z.strictObject({ name: Name, title: text(200).optional() });
export type TenantSpec = z.infer<typeof TenantSpec>;

export const TenantPatch = z.strictObject({
  title: text(200).optional(),
  suspended: z.boolean().optional(),
  limits: Limits.optional(),
});
export type TenantPatch = z.infer<typeof TenantPatch>;

export const Tenant = z
  .object({
    id: z.uuid(),
    name: Name,
    title: z.string(),
    mcpUrl: z.string(),
    suspended: z.boolean(),
    limits: Limits,
    createdAt: Timestamp,
  })
  .meta({ id: 'Tenant' });
export type Tenant = z.infer<typeof Tenant>;

export const NewTenant = z.object({ ...Tenant.shape, adminKey: z.string() }).meta({ id: 'NewTenant' });
export type NewTenant = z.infer<typeof NewTenant>;

/** Every field has a default, so that settings stored by an older release always parse. */
export const TenantSettings = z.strictObject({
  maxNameLength: z.int().min(24).max(128).default(50),
  collapseAboveTools: z.int().min(0).max(1_000_000).default(30),
  collapseAboveTokens: z.int().min(0).max(1_000_000_000).default(10_000).describe('5% of a 200,000-token context.'),
  ranker: Ranker.default('default'),
});
export type TenantSettings = z.infer<typeof TenantSettings>;
