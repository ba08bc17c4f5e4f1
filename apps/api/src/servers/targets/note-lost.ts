import type { Prisma } from '@sluice/database';
import type { ChangeScope } from '@sluice/tenants';
import { groupBy } from '../../http/group-by.ts';
import { listOf } from '../../http/list-of.ts';

/** Call before connections are deleted by a change that did not ask for that. The change then needs force. */
export async function noteLostConnections(scope: ChangeScope, which: Prisma.ServerWhereInput): Promise<void> {
  const rows = await scope.tx.server.findMany({
    where: { tenantId: scope.tenant.id, parentId: { not: null }, AND: which },
    select: { name: true, parent: { select: { name: true } }, owner: { select: { name: true } } },
  });
  const sentences = [...groupBy(rows, ({ parent }) => parent!.name)].map(([server, lost]) => {
    const names = lost.map(
      (row) => `${row.owner ? `${row.owner.name}'s` : 'the shared'} "${row.name.split('/').at(-1)}"`,
    );
    return `The server ${server} would lose ${lost.length === 1 ? 'a connection' : 'connections'}: ${listOf(names.toSorted())}.`;
  });
  scope.needsForce('lostConnections', sentences);
}
