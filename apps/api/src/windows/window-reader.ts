import { Injectable } from '@nestjs/common';
import { inReach } from '@sluice/budget-store';
import {
  type FrozenCode,
  type Page,
  type PageQuery,
  Problem,
  type Window,
  type WindowEndings,
  type WindowEvent,
  type WindowQuery,
  type WindowSummary,
} from '@sluice/contracts';
import { Database, type Transaction, type WindowRow } from '@sluice/database';
import type { Actor } from '../auth/actor.ts';
import { idAfter, keyAfter, toPage } from '../http/paging.ts';
import { requireId } from '../http/params.ts';
import { presentEvent, presentWindow, summaryOf } from './present-window.ts';
import { reachOf } from './reach.ts';

/** Owners are free text, so there may be as many as windows. */
const MAX_ENDINGS = 1000;

@Injectable()
export class WindowReader {
  constructor(private readonly database: Database) {}

  list(caller: Actor, query: WindowQuery): Promise<Page<WindowSummary>> {
    const { parent: parentId, principal, frozenCode, cursor, limit } = query;
    const id = cursor ? { lt: idAfter(query) } : undefined;
    return this.database.readTenant(caller.tenant.id, async (tx) => {
      const rows = await tx.window.findMany({
        where: { ...inReach(reachOf(caller)), parentId, principal, frozenCode, id },
        orderBy: { id: 'desc' },
        take: limit + 1,
      });
      return toPage(rows, query, (row) => row.id, summaryOf);
    });
  }

  endings(caller: Actor): Promise<WindowEndings> {
    return this.database.readTenant(caller.tenant.id, async (tx) => {
      const groups = await tx.window.groupBy({
        by: ['owner', 'frozenCode'],
        where: inReach(reachOf(caller)),
        _count: { id: true },
        orderBy: { _count: { id: 'desc' } },
        take: MAX_ENDINGS,
      });
      const items = groups.map(({ owner, frozenCode, _count }) => ({
        owner,
        frozenCode: frozenCode as FrozenCode | null,
        windows: _count.id,
      }));
      return { items };
    });
  }

  get(caller: Actor, id: string): Promise<Window> {
    return this.read(caller, id, presentWindow);
  }

  events(caller: Actor, id: string, query: PageQuery): Promise<Page<WindowEvent>> {
    return this.read(caller, id, async (tx, { tenantId }) => {
      const rows = await tx.windowEvent.findMany({
        where: { tenantId, windowId: id, seq: { gt: Number(keyAfter(query, /^\d{1,9}$/)) } },
        orderBy: { seq: 'asc' },
        take: query.limit + 1,
      });
      return toPage(rows, query, ({ seq }) => String(seq), presentEvent);
    });
  }

  private read<T>(caller: Actor, id: string, present: (tx: Transaction, row: WindowRow) => Promise<T>): Promise<T> {
    return this.database.readTenant(caller.tenant.id, async (tx) => {
      const row = await tx.window.findFirst({ where: { ...inReach(reachOf(caller)), id: requireId('window', id) } });
      if (!row) throw Problem.notFound('window', id);
      return present(tx, row);
    });
  }
}
