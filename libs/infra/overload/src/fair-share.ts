import { RoundRobin } from './round-robin.ts';

export interface Shares {
  readonly total: number;
  readonly perTenant: number;
  /** Without these two, any number may wait for any time. */
  readonly waitingPerTenant?: number;
  readonly waitMs?: number;
}

type Waiter = (granted: boolean) => void;

/**
 * Slots that tenants share. No tenant holds them all, and a free one goes to the waiting tenant that holds the fewest.
 * The queues of p-limit and p-queue fix a waiter's turn when it arrives, and so can't do that.
 */
export class FairShare {
  private readonly held = new Map<string, number>();
  private readonly waiters = new RoundRobin<Waiter>();
  private taken = 0;

  constructor(private readonly shares: Shares) {}

  /** False if the tenant's queue is full, or no slot came free in time. */
  acquire(tenantId: string): Promise<boolean> {
    const { waitingPerTenant = Infinity, waitMs } = this.shares;
    if (this.waiters.sizeOf(tenantId) >= waitingPerTenant) return Promise.resolve(false);
    return new Promise((resolve) => {
      const timer = waitMs === undefined ? undefined : setTimeout(() => waiter(false), waitMs);
      const waiter: Waiter = (granted) => {
        clearTimeout(timer);
        this.waiters.remove(tenantId, waiter);
        resolve(granted);
      };
      this.waiters.add(tenantId, waiter);
      this.grant();
    });
  }

  release(tenantId: string): void {
    this.count(tenantId, -1);
    this.grant();
  }

  private grant(): void {
    if (this.taken >= this.shares.total) return;
    let [next, fewest]: [string | undefined, number] = [undefined, this.shares.perTenant];
    for (const tenantId of this.waiters.tenants()) {
      const held = this.held.get(tenantId) ?? 0;
      if (held < fewest) [next, fewest] = [tenantId, held];
    }
    if (next === undefined) return;
    this.count(next, 1);
    this.waiters.take(next)!(true);
  }

  private count(tenantId: string, change: number): void {
    const held = (this.held.get(tenantId) ?? 0) + change;
    this.taken += change;
    if (held > 0) this.held.set(tenantId, held);
    else this.held.delete(tenantId);
  }
}
