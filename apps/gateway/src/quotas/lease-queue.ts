import { randomUUID } from 'node:crypto';
import { LIMITS, type Log, messageOf } from '@sluice/contracts';
import { prepared, type Sql } from '@sluice/database';
import { type Ask, type Grant, Lease, type Need, type Standing } from './lease.ts';

/** The database holds a lease for this much longer than its gateway uses it, which is the time to give it back. */
const RETURN_MS = 10_000;

interface Waiter {
  readonly need: Need;
  readonly settle: (standing: Standing) => void;
}

type Line = Map<Lease, Waiter[]>;

/** Asks the database about leases. One request is in flight, and what arrives meanwhile goes in the next. Nothing here throws. */
export class LeaseQueue {
  private readonly holder = randomUUID();
  private waiting: Line = new Map();
  private asking: Line = new Map();
  private running: Promise<void> | undefined;
  private failing = false;

  constructor(
    private readonly sql: Sql,
    private readonly log: Log,
  ) {}

  meet(lease: Lease, need: Need): Standing | Promise<Standing> {
    return lease.meet(need, performance.now()) ?? new Promise((settle) => this.join(lease, { need, settle }));
  }

  renew(lease: Lease): void {
    this.join(lease, { need: 'look', settle() {} });
  }

  giveBack(lease: Lease): void {
    this.join(lease);
  }

  has(lease: Lease): boolean {
    return this.waiting.has(lease) || this.asking.has(lease);
  }

  async drained(): Promise<void> {
    await this.running;
  }

  private join(lease: Lease, waiter?: Waiter): void {
    const waiters = this.waiting.get(lease) ?? [];
    if (waiter) waiters.push(waiter);
    this.waiting.set(lease, waiters);
    this.running ??= this.run();
  }

  private async run(): Promise<void> {
    // The leases that a sweep adds in one go share the first request too.
    await Promise.resolve();
    while (this.waiting.size > 0) {
      [this.asking, this.waiting] = [this.waiting, new Map() as Line];
      await this.exchange([...this.asking]);
      for (const lease of this.asking.keys()) this.serveFromLease(lease);
      this.asking.clear();
    }
    this.running = undefined;
  }

  private async exchange(line: readonly [Lease, Waiter[]][]): Promise<void> {
    const askedMs = performance.now();
    const asks = line.map(([lease, waiters]) =>
      lease.ask(waiters.filter(({ need }) => need === 'take').length, waiters.length > 0),
    );
    const grants = await this.send(asks);
    for (const [place, [lease, waiters]] of line.entries()) {
      const grant = grants?.[place];
      if (!grant) lease.miss(asks[place]!);
      const standing = grant ? lease.receive(grant, askedMs, performance.now()) : 'unknown';
      let taken = grant?.taken ?? 0;
      for (const { need, settle } of waiters) settle(need === 'take' && taken-- > 0 ? 'enough' : standing);
    }
  }

  /** Calls that arrived during a request need no other request, if the lease that it brought is enough for them. */
  private serveFromLease(lease: Lease): void {
    const left = this.waiting.get(lease)?.filter(({ need, settle }) => {
      const standing = lease.meet(need, performance.now());
      if (standing) settle(standing);
      return !standing;
    });
    if (left?.length) this.waiting.set(lease, left);
    else this.waiting.delete(lease);
  }

  private async send(asks: readonly Ask[]): Promise<Grant[] | undefined> {
    const json = JSON.stringify(asks.map((ask, place) => ({ ...ask, place })));
    const values = [this.holder, LIMITS.quotaLeaseMs + RETURN_MS, json];
    try {
      const { rows } = await this.sql.query<Grant>(
        prepared('SELECT * FROM lease_quotas($1, $2, $3) ORDER BY place', values),
      );
      this.failing = false;
      return rows;
    } catch (error) {
      if (!this.failing) this.log.error({ error: messageOf(error) }, 'Quotas cannot be read, so calls are refused');
      this.failing = true;
      return undefined;
    }
  }
}
