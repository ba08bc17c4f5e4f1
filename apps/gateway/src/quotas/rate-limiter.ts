import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { quotaExceeded, type Refusal } from '@sluice/admission';
import type { Rates } from '@sluice/budgets';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';
import type { Caller } from '../model/caller.ts';
import { LeaseQueue } from './lease-queue.ts';
import { Lease } from './lease.ts';

const SWEEP_MS = 1000;
/** A limit that a tenant lacks. It is finite, because it travels as JSON. */
const NO_LIMIT = 1e15;

/** What each principal and tenant has spent. PostgreSQL keeps the count, and lends this gateway a part of what is left. */
@Injectable()
export class RateLimiter implements OnModuleInit, BeforeApplicationShutdown {
  private readonly leases = new Map<string, Lease>();
  private readonly queue: LeaseQueue;
  private readonly ticker: Ticker;

  constructor(database: Database, log: Logger) {
    this.queue = new LeaseQueue(database.quotaLane, log);
    this.ticker = new Ticker('Giving back leases on quotas', SWEEP_MS, log, () => this.sweep());
  }

  onModuleInit(): void {
    this.ticker.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.ticker.stop();
    for (const lease of this.leases.values()) lease.end();
    await this.sweep();
  }

  /** Takes one call from both quotas, or says which has run out. `unknown` if the database gave no answer. */
  async take(caller: Caller): Promise<Refusal | 'unknown' | undefined> {
    const own = await this.queue.meet(this.ownLease(caller), 'take');
    if (own === 'unknown') return own;
    // The principal's quota comes first, so that a caller who is over its own quota never holds a call of the tenant's.
    const tenantLease = this.tenantLease(caller);
    const shared = tenantLease ? await this.queue.meet(tenantLease, own === 'enough' ? 'take' : 'look') : 'enough';
    if (own !== 'enough') {
      const isLonger = typeof shared === 'object' && shared.retryAfterMs > own.retryAfterMs;
      return isLonger ? quotaExceeded('tenant', shared) : quotaExceeded('principal', own);
    }
    if (shared === 'enough') return undefined;
    await this.chargeLease(this.ownLease(caller), -1, 0);
    return shared === 'unknown' ? shared : quotaExceeded('tenant', shared);
  }

  /** What a lease does not cover is written before this returns, so no other gateway, nor a restart, can miss it. */
  async charge(caller: Caller, calls: number, tokens: number): Promise<void> {
    if (calls === 0 && tokens === 0) return;
    const tenantLease = this.tenantLease(caller);
    const shared = tenantLease && this.chargeLease(tenantLease, calls, tokens);
    await this.chargeLease(this.ownLease(caller), calls, tokens);
    await shared;
  }

  private chargeLease(lease: Lease, calls: number, tokens: number) {
    lease.charge(calls, tokens);
    return this.queue.meet(lease, 'report');
  }

  private ownLease(caller: Caller): Lease {
    return this.leaseOf(caller, caller.credential.principalId, caller.credential.limits);
  }

  private tenantLease(caller: Caller): Lease | undefined {
    const { callsPerMinute = NO_LIMIT, tokensPerHour = NO_LIMIT } = caller.snapshot.limits;
    if (callsPerMinute === NO_LIMIT && tokensPerHour === NO_LIMIT) return undefined;
    return this.leaseOf(caller, caller.snapshot.id, { callsPerMinute, tokensPerHour });
  }

  private leaseOf({ snapshot: { id, version } }: Caller, account: string, rates: Rates): Lease {
    const key = `${id}:${account}`;
    let lease = this.leases.get(key);
    if (!lease) this.leases.set(key, (lease = new Lease(id, account, rates, version)));
    lease.follow(rates, version);
    return lease;
  }

  private sweep(): Promise<void> {
    const nowMs = performance.now();
    for (const [key, lease] of this.leases) {
      if (!lease.isOver(nowMs) || this.queue.has(lease)) continue;
      if (lease.isUnsettled()) this.queue.giveBack(lease);
      else this.leases.delete(key);
    }
    return this.queue.drained();
  }
}
