import type { AuditQuery, AuditRecord, Page } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';

/** One page of sealed records. Its cursor is the last one's sequence number. */
export async function readRecords(tx: Transaction, tenantId: string, query: AuditQuery): Promise<Page<AuditRecord>> {
  const { after = 0, cursor, limit, order, kind, ...exact } = query;
  const rows = await tx.auditRecord.findMany({
    where: {
      tenantId,
      seq: order === 'asc' ? { gt: Math.max(after, cursor ?? 0) } : { gt: after, lt: cursor },
      kind: kind?.endsWith('*') ? { startsWith: kind.slice(0, -1) } : kind,
      ...exact,
    },
    select: { body: true },
    orderBy: { seq: order },
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map(({ body }) => JSON.parse(body) as AuditRecord);
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)!.seq) : null };
}
