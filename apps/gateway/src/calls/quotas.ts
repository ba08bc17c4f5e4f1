import { Injectable, type OnModuleInit } from '@nestjs/common';
import { quotaExceeded, type Refusal } from '@sluice/admission';
import { type Account, longestWait, Quota, type Shortfall } from '@sluice/ledger';
import { Messaging, type SharedQuotas } from '@sluice/messaging';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../callers/caller.ts';

/** What each principal and tenant has spent: through all gateways if Redis answers, and else through this one. */
@Injectable()
export class Quotas implements OnModuleInit {
  private shared: SharedQuotas | undefined;
  /** Charged while Redis decides too, so that an outage doesn't begin with full quotas. */
  private readonly local = new LRUCache<string, Quota>({
    maxSize: 200_000,
    sizeCalculation: () => 1,
    memoMethod: () => new Quota(),
  });

  constructor(private readonly messaging: Messaging) {}

  async onModuleInit(): Promise<void> {
    this.shared = await this.messaging.sharedQuotas();
  }

  /** Takes one call from both quotas, or says which has run out. */
  async take(caller: Caller): Promise<Refusal | undefined> {
    const accounts = accountsOf(caller);
    const taken = this.shared ? await this.shared.take(accounts) : 'unknown';
    const local = this.drainLocal(accounts);
    const shortfall = taken === 'unknown' ? local : taken === 'taken' ? undefined : taken;
    if (shortfall) return quotaExceeded(shortfall.whose, shortfall);
    for (const { key } of accounts) this.local.memo(key).charge(1, 0);
    return undefined;
  }

  charge(caller: Caller, calls: number, tokens: number): void {
    if (calls === 0 && tokens === 0) return;
    const accounts = accountsOf(caller);
    // First, or the time that a long call took would refill its own tokens.
    this.drainLocal(accounts);
    for (const { key } of accounts) this.local.memo(key).charge(calls, tokens);
    this.shared?.charge(accounts, calls, tokens);
  }

  private drainLocal(accounts: readonly Account[]): Shortfall | undefined {
    const nowMs = performance.now();
    return longestWait(
      accounts.map(({ whose, key, rates }) => {
        const shortage = this.local.memo(key).shortage(rates, nowMs);
        return shortage && { whose, ...shortage };
      }),
    );
  }
}

function accountsOf({ credential, snapshot }: Caller): Account[] {
  const own: Account = {
    whose: 'principal',
    key: `${snapshot.id}:${credential.principalId}`,
    rates: credential.limits,
  };
  const { callsPerMinute = Infinity, tokensPerHour = Infinity } = snapshot.limits;
  if (callsPerMinute === Infinity && tokensPerHour === Infinity) return [own];
  return [own, { whose: 'tenant', key: snapshot.id, rates: { callsPerMinute, tokensPerHour } }];
}
