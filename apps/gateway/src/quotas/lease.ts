import { longestWait, type Rates, type Shortage } from '@sluice/budgets';
import { LIMITS } from '@sluice/contracts';

/** What a gateway tells `lease_quotas` about one quota. */
export interface Ask {
  readonly tenantId: string;
  readonly account: string;
  readonly version: number;
  readonly callLimit: number;
  readonly tokenLimit: number;
  readonly calls: number;
  readonly tokens: number;
  readonly wanted: number;
  readonly renews: boolean;
}

export interface Grant extends Pick<Ask, 'callLimit' | 'tokenLimit'> {
  readonly taken: number;
  readonly leasedCalls: number;
  readonly leasedTokens: number;
  readonly callWaitMs: number;
  readonly tokenWaitMs: number;
}

/** `unknown` if the database gave no answer. */
export type Standing = Shortage | 'enough' | 'unknown';

/** What is wanted of a lease: to take a call, to look whether one is left, or to report what was charged. */
export type Need = 'take' | 'look' | 'report';

/** A lease that is this near its end is renewed, if a call has taken from it within `IN_USE_MS`. */
const RENEW_AHEAD_MS = 2500;
const IN_USE_MS = 5000;

/** This gateway's part of one quota: what it may spend without asking, and what it has spent and not yet reported. */
export class Lease {
  private granted = { calls: 0, tokens: 0 };
  private spent = { calls: 0, tokens: 0 };
  private endsMs = 0;
  private takenAtMs = -Infinity;
  /** The database's last word on the next call, which stands in for asking again for a moment. */
  private heard: { readonly atMs: number; readonly shortage: Shortage | undefined } | undefined;

  constructor(
    private readonly tenantId: string,
    private readonly account: string,
    private rates: Rates,
    private version: number,
  ) {}

  /** A changed limit ends the lease, so that it holds from the next call. */
  follow(rates: Rates, version: number): void {
    if (this.follows(version)) return;
    if (!this.isUnder(rates.callsPerMinute, rates.tokensPerHour)) this.end();
    this.rates = rates;
    this.version = version;
  }

  follows(version: number): boolean {
    return version <= this.version;
  }

  end(): void {
    this.endsMs = 0;
    this.heard = undefined;
  }

  charge(calls: number, tokens: number): void {
    this.spent.calls += calls;
    this.spent.tokens += tokens;
    if (calls < 0) this.heard = undefined;
  }

  /** Undefined if only the database can tell. */
  meet(need: Need, nowMs: number): Standing | undefined {
    const { granted, spent, heard } = this;
    if (need === 'report') return spent.calls >= 0 && spent.tokens <= granted.tokens ? 'enough' : undefined;
    if (nowMs < this.endsMs && spent.calls < granted.calls && spent.tokens < granted.tokens) {
      if (need === 'look') return 'enough';
      spent.calls++;
      this.takenAtMs = nowMs;
      return 'enough';
    }
    if (!heard || nowMs - heard.atMs >= LIMITS.quotaRecheckMs) return undefined;
    const retryAfterMs = (heard.shortage?.retryAfterMs ?? 0) - (nowMs - heard.atMs);
    if (heard.shortage && retryAfterMs > 0) return { ...heard.shortage, retryAfterMs };
    return need === 'look' ? 'enough' : undefined;
  }

  isOver(nowMs: number): boolean {
    return nowMs >= this.endsMs;
  }

  isWorthRenewing(nowMs: number): boolean {
    return !this.isOver(nowMs) && this.endsMs - nowMs < RENEW_AHEAD_MS && nowMs - this.takenAtMs < IN_USE_MS;
  }

  /** Whether the database still holds something for this lease, or has yet to hear of something. */
  isUnsettled(): boolean {
    return this.granted.tokens > 0 || this.spent.calls !== 0 || this.spent.tokens !== 0;
  }

  /** Gives the lease back. Nothing more is spent from it, whatever becomes of the request. */
  ask(wanted: number, renews: boolean): Ask {
    const { tenantId, account, version, rates, spent } = this;
    this.granted = { calls: 0, tokens: 0 };
    this.spent = { calls: 0, tokens: 0 };
    const limits = { callLimit: rates.callsPerMinute, tokenLimit: rates.tokensPerHour };
    return { tenantId, account, version, ...limits, ...spent, wanted, renews };
  }

  /** Returns how it stands for a call after those that were taken. */
  receive(grant: Grant, askedMs: number, nowMs: number): Standing {
    const shortage = longestWait<Shortage>([
      { of: 'callsPerMinute', limit: grant.callLimit, retryAfterMs: grant.callWaitMs },
      { of: 'tokensPerHour', limit: grant.tokenLimit, retryAfterMs: grant.tokenWaitMs },
    ]);
    this.granted = { calls: grant.leasedCalls, tokens: grant.leasedTokens };
    this.endsMs = askedMs + LIMITS.quotaLeaseMs;
    // A call that was given back meanwhile makes the shortage out of date.
    this.heard = this.spent.calls < 0 ? undefined : { atMs: nowMs, shortage };
    if (!this.isUnder(grant.callLimit, grant.tokenLimit)) this.end();
    return shortage ?? 'enough';
  }

  /** The request may have gone through all the same, so what was spent is reported again, and what was given back is not. */
  miss({ calls, tokens }: Ask): void {
    this.charge(Math.max(0, calls), tokens);
    this.end();
  }

  private isUnder(callLimit: number, tokenLimit: number): boolean {
    return this.rates.callsPerMinute === callLimit && this.rates.tokensPerHour === tokenLimit;
  }
}
