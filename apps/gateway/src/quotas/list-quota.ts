import { Injectable } from '@nestjs/common';
import { listQuotaExceeded, type Refusal } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../model/caller.ts';

const MINUTE_MS = 60_000;
const QUOTAS = [
  ['principal', LIMITS.listBytesPerPrincipal],
  ['tenant', LIMITS.listBytesPerTenant],
] as const;

/** The bytes of lists that this gateway sends. It guards the gateway's own time, so no other needs to know the count. */
@Injectable()
export class ListQuota {
  /** A leaky bucket for each principal and tenant, kept as the time at which it will have drained. */
  private readonly drainedAtMs = new LRUCache<string, number>({ max: 100_000 });

  /** A list needs just one byte to be left, so that one of any size can be had. The overdraft is carried. */
  take(caller: Caller, bytes: number, nowMs = performance.now()): Refusal | undefined {
    for (const [whose, limit] of QUOTAS) {
      const waitMs = (this.drainedAtMs.get(keyOf(caller, whose)) ?? nowMs) - nowMs - MINUTE_MS;
      if (waitMs >= 0) return listQuotaExceeded(whose, limit, Math.max(1, waitMs));
    }
    this.charge(caller, weightOf(bytes), nowMs);
    return undefined;
  }

  giveBack(caller: Caller, bytes: number): void {
    this.charge(caller, -weightOf(bytes), performance.now());
  }

  private charge(caller: Caller, weight: number, nowMs: number): void {
    for (const [whose, limit] of QUOTAS) {
      const key = keyOf(caller, whose);
      this.drainedAtMs.set(key, Math.max(nowMs, this.drainedAtMs.get(key) ?? 0) + (weight / limit) * MINUTE_MS);
    }
  }
}

function weightOf(bytes: number): number {
  return Math.max(bytes, LIMITS.leastListBytes);
}

function keyOf({ snapshot, credential }: Caller, whose: 'principal' | 'tenant'): string {
  return whose === 'tenant' ? snapshot.id : snapshot.id + credential.principalId;
}
