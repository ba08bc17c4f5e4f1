import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS, type Log, messageOf } from '@sluice/contracts';
import type { Sql } from '@sluice/database';
import { appendParts, type InboxPart } from './inbox.ts';
import type { Entry } from './records/draft.ts';

/** `stale`: the tenant has changed or gone, and nothing was written. `failed`: it is not known to be written. */
export type Commit = 'committed' | 'stale' | 'failed';

type OutcomeEntry = Extract<Entry, { type: 'outcome' }>;

interface WaitingPart extends InboxPart {
  readonly done: Promise<Commit>;
  readonly settle: (commit: Commit) => void;
}

/** Group commit: one insert is in flight, and whatever arrives meanwhile goes in the next. */
export class AuditWriter {
  private readonly id = randomUUID();
  private waiting = new Map<string, WaitingPart>();
  private waitingEntries = 0;
  private flushing: Promise<void> | undefined;
  private readonly owed: { tenantId: string; entry: OutcomeEntry }[] = [];
  private failing = false;

  constructor(
    private readonly sql: Sql,
    private readonly log: Log,
  ) {}

  /** With a version, the entry is written only if the tenant is still at it. Never rejects. */
  commit(tenantId: string, version: number | undefined, entry: Entry): Promise<Commit> {
    if (this.waitingEntries >= LIMITS.auditQueueEntries) return Promise.resolve('failed');
    const key = `${tenantId}${version}`;
    let part = this.waiting.get(key);
    if (!part) this.waiting.set(key, (part = newPart(tenantId, version)));
    part.entries.push(entry);
    this.waitingEntries++;
    this.flushing ??= this.flush();
    return part.done;
  }

  /** Commits an outcome, which is true whatever has changed, and harmless if written twice. If that fails, each `beat` tries again. */
  async commitEventually(tenantId: string, entry: OutcomeEntry): Promise<void> {
    const commit = await this.commit(tenantId, undefined, entry);
    if (commit === 'failed' && this.owed.length < LIMITS.auditQueueEntries) this.owed.push({ tenantId, entry });
  }

  /** Says that this gateway lives. Without it the worker seals the gateway's open intents as `unknown`. */
  async beat(): Promise<void> {
    await Promise.all(this.owed.splice(0).map(({ tenantId, entry }) => this.commitEventually(tenantId, entry)));
    await this.sql.query(
      `WITH gone AS (DELETE FROM audit_writers WHERE seen_at < now() - interval '1 hour' AND id <> $1)
       INSERT INTO audit_writers VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()`,
      [this.id],
    );
  }

  async close(): Promise<void> {
    await this.flushing;
    await this.beat().catch(() => this.log.error({ outcomes: this.owed.length }, 'Stopped without the database'));
  }

  private async flush(): Promise<void> {
    do {
      // Calls that arrive in the same turn of the event loop share the commit.
      await nextTurn();
      const parts = [...this.waiting.values()];
      this.waiting = new Map();
      this.waitingEntries = 0;
      await this.write(parts);
    } while (this.waiting.size > 0);
    this.flushing = undefined;
  }

  private async write(parts: WaitingPart[]): Promise<void> {
    try {
      const stale = await appendParts(this.sql, this.id, parts);
      for (const part of parts) part.settle(stale.includes(part) ? 'stale' : 'committed');
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.log.error({ error: messageOf(error) }, 'Cannot write the audit log; calls are refused');
      this.failing = true;
      for (const part of parts) part.settle('failed');
    }
  }
}

function newPart(tenantId: string, version: number | undefined): WaitingPart {
  let settle!: (commit: Commit) => void;
  const done = new Promise<Commit>((resolve) => (settle = resolve));
  return { tenantId, version, entries: [], done, settle };
}
