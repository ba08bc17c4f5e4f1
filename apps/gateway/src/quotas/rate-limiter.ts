import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { quotaExceeded, type Refusal } from '@sluice/admission';
import type { Rates } from '@sluice/budgets';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';
import type { Caller } from '../model/caller.ts';
import { LeaseQueue } from './lease-queue.ts';
import { Lease, type Standing } from './lease.ts';

const SWEEP_MS = 1000;
/** A limit that a tenant lacks. It is finite, because it travels as JSON. */
const NO_LIMIT = 1e15;

/** Leases are renewed or given back this many at a time, since a call that needs one waits for the request in flight. */
const SWEPT_AT_ONCE = 100;

/** Nothing if a call was taken, or else the quota that has run out. `unknown` if the database gave no answer. */
export type Taking = Refusal | 'unknown' | undefined;

/** What each principal and tenant has spent. PostgreSQL keeps the count, and lends this gateway a part of what is left. */
@Injectable()
export class RateLimiter implements OnModuleInit, BeforeApplicationShutdown {
  /** By tenant, and then by the id of the principal or of the tenant itself. */
  private readonly leases = new Map<string, Map<string, Lease>>();
  private readonly queue: LeaseQueue;
  private readonly ticker: Ticker;

  constructor(database: Database, log: Logger) {
    this.queue = new LeaseQueue(database.quotaLane, log);
    this.ticker = new Ticker('Renewing leases on quotas', SWEEP_MS, log, () => this.sweep());
  }

  onModuleInit(): void {
    this.ticker.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.ticker.stop();
    for (const leases of this.leases.values()) for (const lease of leases.values()) lease.end();
    await this.sweep();
  }

  /** Takes one call from both quotas. While the leases last, there is nothing to wait for. */
  take(caller: Caller): Taking | Promise<Taking> {
    const own = this.queue.meet(this.ownLease(caller), 'take');
    if (own !== 'enough') return this.takeSlowly(caller, own);
    const tenantLease = this.tenantLease(caller);
    return !tenantLease || tenantLease.meet('take', performance.now()) === 'enough'
      ? undefined
      : this.takeSlowly(caller, own);
  }

  /** What a lease does not cover is written before the promise resolves, so no other gateway, nor a restart, can miss it. */
  charge(caller: Caller, calls: number, tokens: number): Promise<unknown> | undefined {
    if (calls === 0 && tokens === 0) return undefined;
    const tenantLease = this.tenantLease(caller);
    const shared = tenantLease && this.chargeLease(tenantLease, calls, tokens);
    const own = this.chargeLease(this.ownLease(caller), calls, tokens);
    return shared && own ? Promise.all([shared, own]) : (shared ?? own);
  }

  private async takeSlowly(caller: Caller, asked: Standing | Promise<Standing>): Promise<Taking> {
    const own = await asked;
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

  private chargeLease(lease: Lease, calls: number, tokens: number): Promise<Standing> | undefined {
    lease.charge(calls, tokens);
    const reported = this.queue.meet(lease, 'report');
    return reported instanceof Promise ? reported : undefined;
  }

  private ownLease({ snapshot, credential }: Caller): Lease {
    return this.leaseOf(snapshot, credential.principalId, credential.limits);
  }

  private tenantLease({ snapshot }: Caller): Lease | undefined {
    const { callsPerMinute = NO_LIMIT, tokensPerHour = NO_LIMIT } = snapshot.limits;
    if (callsPerMinute === NO_LIMIT && tokensPerHour === NO_LIMIT) return undefined;
    const lease = this.leases.get(snapshot.id)?.get(snapshot.id);
    return lease?.follows(snapshot.version)
      ? lease
      : this.leaseOf(snapshot, snapshot.id, { callsPerMinute, tokensPerHour });
  }

  private leaseOf({ id, version }: Caller['snapshot'], account: string, rates: Rates): Lease {
    let leases = this.leases.get(id);
    if (!leases) this.leases.set(id, (leases = new Map<string, Lease>()));
    let lease = leases.get(account);
    if (!lease) leases.set(account, (lease = new Lease(id, account, rates, version)));
    lease.follow(rates, version);
    return lease;
  }

  /** A lease in use is renewed before it ends, together with others. Else each of many tenants would cost a query of its own. */
  private async sweep(): Promise<void> {
    let swept = 0;
    for (const [tenantId, leases] of this.leases) {
      for (const [account, lease] of leases) {
        const nowMs = performance.now();
        const renews = lease.isWorthRenewing(nowMs);
        if (!(renews || lease.isOver(nowMs)) || this.queue.has(lease)) continue;
        if (renews) this.queue.renew(lease);
        else if (lease.isUnsettled()) this.queue.giveBack(lease);
        else leases.delete(account);
        if (++swept % SWEPT_AT_ONCE === 0) await this.queue.drained();
      }
      if (leases.size === 0) this.leases.delete(tenantId);
    }
    await this.queue.drained();
  }
}
