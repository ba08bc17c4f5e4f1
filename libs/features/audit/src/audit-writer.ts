import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS, type Log, messageOf } from '@sluice/contracts';
import type pg from 'pg';
import { appendParts, type InboxPart } from './inbox.ts';
import type { Entry } from './records/draft.ts';
import { NotWritten, WriterSession } from './writer-session.ts';

export const BEAT_MS = 1000;

/** `stale`: the tenant has changed or gone, and nothing was written. `failed`: it is not known to be written. */
export type Commit = 'committed' | 'stale' | 'failed';

type OutcomeEntry = Extract<Entry, { type: 'outcome' }>;

interface WaitingPart extends InboxPart {
  readonly done: Promise<Commit>;
  readonly settle: (commit: Commit) => void;
}

interface Row {
  readonly tenantId: string;
  version: number | undefined;
  entries: Entry[];
  readonly parts: WaitingPart[];
}

/** Group commit: one insert is in flight, and whatever arrives meanwhile goes in the next. */
export class AuditWriter {
  private readonly id = randomUUID();
  private readonly session: WriterSession;
  private waiting = new Map<string, WaitingPart>();
  private waitingEntries = 0;
  private flushing: Promise<void> | undefined;
  /** No outcome is ever dropped from these. They count against the queue instead, so that no new call begins when it is full. */
  private readonly owed: { tenantId: string; entry: OutcomeEntry }[] = [];
  /** The intents that have failed and are certainly not in the database, until their outcomes come. */
  private readonly unwritten = new Set<string>();
  private settledMs = Date.now();
  private failing = false;

  constructor(
    pool: pg.Pool,
    private readonly log: Log,
  ) {
    this.session = new WriterSession(pool, this.id);
  }

  /** With a version, the entry is written only if the tenant is still at it. Never rejects. */
  commit(tenantId: string, version: number | undefined, entry: Entry): Promise<Commit> {
    if (entry.type !== 'outcome' && this.waitingEntries + this.owed.length >= LIMITS.auditQueueEntries) {
      this.noteUnwritten([entry]);
      return Promise.resolve('failed');
    }
    const key = `${tenantId}${version}`;
    let part = this.waiting.get(key);
    if (!part) this.waiting.set(key, (part = newPart(tenantId, version)));
    part.entries.push(entry);
    this.waitingEntries++;
    this.flushing ??= this.flush();
    return part.done;
  }

  /**
   * Commits an outcome, which is true whatever has changed, and harmless if written twice. If that fails, each `beat` tries
   * again. An intent whose commit has failed needs an outcome too, since only the answer may have been lost.
   */
  async commitEventually(tenantId: string, entry: OutcomeEntry): Promise<void> {
    if (this.unwritten.delete(entry.id)) return;
    if ((await this.commit(tenantId, undefined, entry)) === 'failed') this.owed.push({ tenantId, entry });
  }

  /** Says that this gateway lives, and up to what time it has written the outcomes that it knows. Call it every `BEAT_MS`. */
  async beat(): Promise<void> {
    await Promise.all(this.owed.splice(0).map(({ tenantId, entry }) => this.commitEventually(tenantId, entry)));
    // That time stands still during a stall and catches up slowly, so the answers that came meanwhile are written first.
    if (this.owed.length === 0) this.settledMs = Math.min(Date.now(), this.settledMs + 2 * BEAT_MS);
    await this.session.query({
      name: 'beat',
      text: `WITH gone AS (DELETE FROM audit_writers WHERE seen_at < now() - interval '1 hour' AND id <> $1)
             INSERT INTO audit_writers VALUES ($1, now(), $2) ON CONFLICT (id) DO UPDATE SET seen_at = now(), settled_at = $2`,
      values: [this.id, new Date(this.settledMs)],
    });
  }

  async close(): Promise<void> {
    await this.flushing;
    await this.beat().catch(() => this.log.error({ outcomes: this.owed.length }, 'Stopped without the database'));
    this.session.close();
  }

  private async flush(): Promise<void> {
    do {
      // Calls that arrive in the same turn of the event loop share the commit.
      await nextTurn();
      let parts = [...this.waiting.values()];
      this.waiting = new Map();
      this.waitingEntries = 0;
      while (parts.length > 0) parts = await this.write(parts);
    } while (this.waiting.size > 0);
    this.flushing = undefined;
  }

  /** Returns the parts that need another commit, which happens only just after a tenant has changed. */
  private async write(parts: WaitingPart[]): Promise<WaitingPart[]> {
    const { rows, left } = toRows(parts);
    try {
      const stale = await appendParts(this.session, this.id, rows);
      for (const row of rows) {
        for (const part of row.parts) {
          if (!stale.includes(row)) part.settle('committed');
          else if (part.version === row.version) part.settle('stale');
          else left.push(part);
        }
      }
      this.failing = false;
      return left;
    } catch (error) {
      if (!this.failing) this.log.error({ error: messageOf(error) }, 'Cannot write the audit log; calls are refused');
      this.failing = true;
      if (error instanceof NotWritten) this.noteUnwritten(parts.flatMap(({ entries }) => entries));
      for (const part of parts) part.settle('failed');
      return [];
    }
  }

  private noteUnwritten(entries: readonly Entry[]): void {
    for (const entry of entries) if (entry.type === 'intent') this.unwritten.add(entry.draft.id);
  }
}

/** A tenant gets one row, in which entries that have no condition share that of the others. A second condition is left out. */
function toRows(parts: readonly WaitingPart[]): { rows: Row[]; left: WaitingPart[] } {
  const rows = new Map<string, Row>();
  const left: WaitingPart[] = [];
  for (const part of parts) {
    const { tenantId, version, entries } = part;
    const row = rows.get(tenantId);
    if (!row) rows.set(tenantId, { tenantId, version, entries, parts: [part] });
    else if (row.version !== undefined && version !== undefined) left.push(part);
    else {
      row.version ??= version;
      row.entries = row.entries.concat(entries);
      row.parts.push(part);
    }
  }
  return { rows: [...rows.values()], left };
}

function newPart(tenantId: string, version: number | undefined): WaitingPart {
  let settle!: (commit: Commit) => void;
  const done = new Promise<Commit>((resolve) => (settle = resolve));
  return { tenantId, version, entries: [], done, settle };
}
