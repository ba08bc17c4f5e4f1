export interface Rates {
  readonly callsPerMinute: number;
  readonly tokensPerHour: number;
}

export interface Shortage {
  readonly of: keyof Rates;
  readonly limit: number;
  readonly retryAfterMs: number;
}

const PERIOD_MS: Record<keyof Rates, number> = { callsPerMinute: 60_000, tokensPerHour: 3_600_000 };

/** Two leaky buckets. It keeps what was spent rather than what is left, so that a changed limit holds at once. */
export class Quota {
  private readonly spent = { callsPerMinute: 0, tokensPerHour: 0 };
  private atMs = 0;

  /** Tokens are known only after a call, so a call needs one call and at least one token to be left. */
  shortage(rates: Rates, nowMs: number): Shortage | undefined {
    const elapsedMs = Math.max(0, nowMs - this.atMs);
    this.atMs = nowMs;
    const calls = this.drain('callsPerMinute', rates, elapsedMs);
    return this.drain('tokensPerHour', rates, elapsedMs) ?? calls;
  }

  charge(calls: number, tokens: number): void {
    this.spent.callsPerMinute += calls;
    this.spent.tokensPerHour += tokens;
  }

  private drain(of: keyof Rates, rates: Rates, elapsedMs: number): Shortage | undefined {
    const limit = rates[of];
    if (limit === Infinity) {
      this.spent[of] = 0;
      return undefined;
    }
    const perMs = limit / PERIOD_MS[of];
    this.spent[of] = Math.max(0, this.spent[of] - elapsedMs * perMs);
    const excess = this.spent[of] + 1 - limit;
    return excess > 0 ? { of, limit, retryAfterMs: Math.ceil(excess / perMs) } : undefined;
  }
}
