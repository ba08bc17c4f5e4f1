import { appendInTransaction, type Author } from '@sluice/audit';
import { LIMITS, Problem } from '@sluice/contracts';
import type { Database } from '@sluice/database';
import { LockedWindow } from './locked-window.ts';
import { inReach, type Reach } from './window-rows.ts';

/** The one way to change a window, for the api and for gateways alike. */
export class WindowStore {
  /** The changes that wait for each window. Waiting here, a busy window holds one connection and not the pool. */
  private readonly lines = new Map<string, { last: Promise<unknown>; length: number }>();

  constructor(private readonly database: Database) {}

  /** Checks and charges in one transaction, which also holds the records. Undefined if there is no such window. */
  change<T extends object>(
    reach: Reach,
    id: string,
    author: Author,
    work: (window: LockedWindow) => Promise<T>,
  ): Promise<T | undefined> {
    const { tenantId } = reach;
    return this.inLine(`${tenantId} ${id}`, () =>
      this.database.withTenant(tenantId, async (tx) => {
        const found = await tx.window.findFirst({ where: { ...inReach(reach), id }, select: { rootId: true } });
        if (!found) return undefined;
        // The whole tree has one lock, since spending is passed up to the parents, and exhaustion down to the children.
        await tx.window.updateMany({ where: { tenantId, id: found.rootId }, data: { usedAt: new Date() } });
        const row = await tx.window.findFirst({ where: { tenantId, id } });
        if (!row) return undefined;

        const window = new LockedWindow(tx, row, author);
        const result = await work(window);
        if (window.records.length > 0) await appendInTransaction(tx, tenantId, window.records);
        return result;
      }),
    );
  }

  private async inLine<T>(key: string, work: () => Promise<T>): Promise<T> {
    const line = this.lines.get(key) ?? { last: Promise.resolve(), length: 0 };
    if (line.length >= LIMITS.windowChangesWaiting)
      throw new Problem('service.unavailable', 'Too many changes wait for this window. Try again shortly.');
    this.lines.set(key, line);
    line.length++;
    try {
      return await (line.last = line.last.then(work, work));
    } finally {
      if (--line.length === 0) this.lines.delete(key);
    }
  }
}
