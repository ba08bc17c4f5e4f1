import type { ByteBudget, Hold } from '@sluice/overload';

/** Whose turns, and whose share of which budget, a message takes. */
export interface Account {
  readonly tenantId: string;
  readonly budget: ByteBudget;
}

/** A message's place in the budget, which lasts until the last of those who keep its bytes lets go. */
export class Lease {
  private readonly hold: Hold;
  private keepers = 1;

  constructor({ tenantId, budget }: Account) {
    this.hold = budget.hold(tenantId);
  }

  /** If it returns a promise, the tenant has no room, and the caller reads no more until that resolves. */
  add(bytes: number): Promise<void> | undefined {
    return this.hold.add(bytes);
  }

  retain(): void {
    this.keepers++;
  }

  release(): void {
    if (--this.keepers === 0) this.hold.release();
  }

  /** For the reader of a message. By the next round of the loop, whoever passes it on has retained the lease. */
  releaseSoon(): void {
    setImmediate(() => this.release());
  }
}

/** Retains the leases until the returned function is called. */
export function retainAll(leases: ReadonlySet<Lease>): () => void {
  for (const lease of leases) lease.retain();
  return () => leases.forEach((lease) => lease.release());
}
