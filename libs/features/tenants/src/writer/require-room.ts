import { Problem, TenantLimits } from '@sluice/contracts';
import type { ChangeScope } from './tenant-writer.ts';

/** Before one more is made. A cap that is lowered below what there is deletes nothing. */
export async function requireRoomFor(kind: 'servers' | 'principals', { tx, tenant }: ChangeScope): Promise<void> {
  const cap = TenantLimits.parse(tenant.limits)[kind === 'servers' ? 'maxServers' : 'maxPrincipals'];
  if (cap === undefined) return;
  const where = { tenantId: tenant.id };
  const count = await (kind === 'servers'
    ? tx.server.count({ where: { ...where, parentId: null } })
    : tx.principal.count({ where }));
  if (count >= cap) throw new Problem('limit.reached', `The operator allows this tenant at most ${cap} ${kind}.`);
}
