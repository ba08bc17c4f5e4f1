export interface Rates {
  readonly callsPerMinute: number;
  readonly tokensPerHour: number;
}

export interface Shortage {
  readonly of: keyof Rates;
  readonly limit: number;
  readonly retryAfterMs: number;
}

/** One quota that a call is taken from. */
export interface Account {
  readonly whose: 'principal' | 'tenant';
  /** Begins with the tenant's id. */
  readonly key: string;
  readonly rates: Rates;
}

export interface Shortfall extends Shortage, Pick<Account, 'whose'> {}

/** Of several shortages, only the end of the longest lets a call through. */
export function longestWait<Short extends Shortage>(shortages: readonly (Short | undefined)[]): Short | undefined {
  let longest: Short | undefined;
  for (const one of shortages) if (one && one.retryAfterMs > (longest?.retryAfterMs ?? 0)) longest = one;
  return longest;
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
    return longestWait([this.drain('callsPerMinute', rates, elapsedMs), this.drain('tokensPerHour', rates, elapsedMs)]);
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
