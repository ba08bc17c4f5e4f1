import { appendInTransaction, type Author } from '@sluice/audit';
import type { Database } from '@sluice/database';
import { LockedWindow } from './locked-window.ts';
import { inReach, type Reach } from './window-rows.ts';

/** The one way to change a window, for the api and for gateways alike. */
export class WindowStore {
  /** The last change in line for each window. Waiting here, a busy window holds one connection and not the pool. */
  private readonly lines = new Map<string, Promise<unknown>>();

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
        // One lock for the tree, since a change goes up as spend and down as a freeze.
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

  private inLine<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.lines.get(key) ?? Promise.resolve()).then(work, work);
    this.lines.set(key, turn);
    return turn.finally(() => {
      if (this.lines.get(key) === turn) this.lines.delete(key);
    });
  }
}
