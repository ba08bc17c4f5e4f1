import { Injectable } from '@nestjs/common';
import { quotaExceeded, type Refusal } from '@sluice/admission';
import { Quota } from '@sluice/ledger';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../callers/caller.ts';

/** What each principal and tenant has spent through this gateway. */
@Injectable()
export class Quotas {
  private readonly quotas = new LRUCache<string, Quota>({
    maxSize: 200_000,
    sizeCalculation: () => 1,
    memoMethod: () => new Quota(),
  });

  /** Takes one call from both quotas, or says which has run out. */
  take(caller: Caller): Refusal | undefined {
    const { credential, snapshot } = caller;
    const nowMs = performance.now();
    const own = this.quotas.memo(credential.principalId).shortage(credential.limits, nowMs);
    if (own) return quotaExceeded('principal', own);

    const { callsPerMinute = Infinity, tokensPerHour = Infinity } = snapshot.limits;
    const shared = this.quotas.memo(snapshot.id).shortage({ callsPerMinute, tokensPerHour }, nowMs);
    if (shared) return quotaExceeded('tenant', shared);
    this.charge(caller, 1, 0);
    return undefined;
  }

  charge({ credential, snapshot }: Caller, calls: number, tokens: number): void {
    this.quotas.memo(credential.principalId).charge(calls, tokens);
    this.quotas.memo(snapshot.id).charge(calls, tokens);
  }
}
