/** The bytes that one message takes of the budget. */
export interface Hold {
  /** Counts bytes that are already in memory. If it returns a promise, the holder reads no more until that resolves. */
  add(bytes: number): Promise<void> | undefined;
  /** Gives everything back. It may be called more than once. */
  release(): void;
}

interface Account {
  bytes: number;
  /** The oldest hold stands first. */
  readonly holds: Set<Hold>;
}

interface Waiter {
  mayGo(): boolean;
  go(): void;
}

/**
 * The bytes that a process has in flight. A tenant may hold as much as is free, as in a switch's shared buffer: one
 * tenant gets half of the budget, each of two a third, and something is always left for one more.
 */
export class ByteBudget {
  private readonly accounts = new Map<string, Account>();
  private readonly holds = new Set<Hold>();
  private readonly waiters = new Set<Waiter>();
  private bytes = 0;

  constructor(readonly limitBytes: number) {}

  get usedBytes(): number {
    return this.bytes;
  }

  /** A tenant that holds nothing always has room, so that others' large messages never stop its small ones. */
  hasRoom(tenantId: string): boolean {
    const account = this.accounts.get(tenantId);
    return !account || account.bytes < this.limitBytes - this.bytes;
  }

  /** False if the tenant has no room by then. */
  waitForRoom(tenantId: string, withinMs: number): Promise<boolean> {
    if (this.hasRoom(tenantId)) return Promise.resolve(true);
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.waiters.delete(waiter) && resolve(false), withinMs);
      const go = () => {
        clearTimeout(timer);
        resolve(true);
      };
      const waiter = { mayGo: () => this.hasRoom(tenantId), go };
      this.waiters.add(waiter);
    });
  }

  hold(tenantId: string): Hold {
    const account = this.accounts.get(tenantId) ?? { bytes: 0, holds: new Set() };
    this.accounts.set(tenantId, account);
    let own = 0;
    // Messages that are half read could fill the budget and wait for each other. So a tenant's oldest may pass its
    // share, and the oldest of all may pass the budget.
    const mayGo = () =>
      !this.holds.has(hold) ||
      this.hasRoom(tenantId) ||
      isFirst(hold, this.bytes < this.limitBytes ? account.holds : this.holds);
    const hold: Hold = {
      add: (bytes) => {
        if (!this.holds.has(hold)) return undefined;
        own += bytes;
        account.bytes += bytes;
        this.bytes += bytes;
        return mayGo() ? undefined : new Promise((go) => this.waiters.add({ mayGo, go }));
      },
      release: () => {
        if (!this.holds.delete(hold)) return;
        account.holds.delete(hold);
        account.bytes -= own;
        this.bytes -= own;
        if (account.holds.size === 0) this.accounts.delete(tenantId);
        this.wake();
      },
    };
    this.holds.add(hold);
    account.holds.add(hold);
    return hold;
  }

  private wake(): void {
    for (const waiter of this.waiters) if (waiter.mayGo() && this.waiters.delete(waiter)) waiter.go();
  }
}

function isFirst(hold: Hold, holds: ReadonlySet<Hold>): boolean {
  return holds.values().next().value === hold;
}
