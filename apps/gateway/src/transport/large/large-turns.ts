import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { FairShare } from '@sluice/overload';

const LOOK_MS = 5;
/** Other work may keep the thread busy, and must not hold up the queue for good. */
const MAX_LOOKS = 100;

/**
 * Tenants take turns at parsing, judging and encoding large requests. That work comes in several pieces, with a query
 * between them, so a turn lasts until the thread comes to rest. A call that only waits, whatever for, thus holds none.
 */
export class LargeTurns {
  private readonly turns = new FairShare({ total: 1, perTenant: 1 });

  async take(tenantId: string): Promise<void> {
    await this.turns.acquire(tenantId);
    void rest().then(() => this.turns.release(tenantId));
  }
}

async function rest(): Promise<void> {
  for (let look = 0; look < MAX_LOOKS; look++) {
    const before = performance.eventLoopUtilization();
    await sleep(LOOK_MS);
    if (performance.eventLoopUtilization(before).utilization < 0.5) return;
  }
}
