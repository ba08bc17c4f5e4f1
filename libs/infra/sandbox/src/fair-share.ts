export interface Shares {
  readonly total: number;
  readonly perTenant: number;
  readonly waitingPerTenant: number;
  readonly waitMs: number;
}

interface Waiter {
  readonly tenantId: string;
  answer(granted: boolean): void;
}

/**
 * Slots that tenants share. No tenant holds them all, and a free one goes to the waiting tenant that holds the fewest.
 * The queues of p-limit and p-queue fix a waiter's turn when it arrives, and so can't do that.
 */
export class FairShare {
  private readonly holders: string[] = [];
  private readonly waiters = new Set<Waiter>();

  constructor(private readonly shares: Shares) {}

  /** False if the tenant's queue is full, or no slot came free in time. */
  acquire(tenantId: string): Promise<boolean> {
    const waiting = [...this.waiters].filter((waiter) => waiter.tenantId === tenantId);
    if (waiting.length >= this.shares.waitingPerTenant) return Promise.resolve(false);
    return new Promise((resolve) => {
      const timer = setTimeout(() => waiter.answer(false), this.shares.waitMs);
      const waiter: Waiter = {
        tenantId,
        answer: (granted) => {
          clearTimeout(timer);
          this.waiters.delete(waiter);
          resolve(granted);
        },
      };
      this.waiters.add(waiter);
      this.grant();
    });
  }

  release(tenantId: string): void {
    this.holders.splice(this.holders.indexOf(tenantId), 1);
    this.grant();
  }

  private grant(): void {
    if (this.holders.length >= this.shares.total) return;
    const heldBy = ({ tenantId }: Waiter) => this.holders.filter((holder) => holder === tenantId).length;
    const [next] = [...this.waiters].toSorted((a, b) => heldBy(a) - heldBy(b));
    if (!next || heldBy(next) >= this.shares.perTenant) return;
    this.holders.push(next.tenantId);
    next.answer(true);
  }
}
