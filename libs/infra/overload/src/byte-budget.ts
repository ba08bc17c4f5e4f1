/** Bytes that are counted in the budget. */
export interface Charge {
  /** Gives them back. It may be called more than once. */
  release(): void;
}

/** The bytes of a message that is still arriving. */
export interface Hold extends Charge {
  /** Counts bytes that are already in memory. If it returns a promise, the holder reads no more until that resolves. */
  add(bytes: number): Promise<void> | undefined;
}

/** What a tenant has in flight, or all of them. */
class Account {
  bytes = 0;
  /** Those of the bytes that are on their way out, and so will be freed without any more being read. */
  leavingBytes = 0;
  entries = 0;
  /** The one message that may go on when there is no room. */
  overdrawn: Hold | undefined;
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
  private readonly total = new Account();
  private readonly waiters = new Set<Waiter>();

  constructor(readonly limitBytes: number) {}

  get usedBytes(): number {
    return this.total.bytes;
  }

  /** A tenant that holds nothing always has room, so that others' large messages never stop its small ones. */
  hasRoom(tenantId: string): boolean {
    const account = this.accounts.get(tenantId);
    return !account || account.bytes < this.limitBytes - this.total.bytes;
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

  /** Counts a message that is whole. A request is `staying` until its answer has been read, and an answer is `leaving`. */
  charge(tenantId: string, bytes: number, state: 'staying' | 'leaving'): Charge {
    const accounts = this.open(tenantId);
    const count = (change: number) => {
      for (const account of accounts) {
        account.bytes += change;
        if (state === 'leaving') account.leavingBytes += change;
      }
    };
    let isCounted = true;
    count(bytes);
    return {
      release: () => {
        if (!isCounted) return;
        isCounted = false;
        count(-bytes);
        this.close(tenantId);
      },
    };
  }

  hold(tenantId: string): Hold {
    const accounts = this.open(tenantId);
    let own = 0;
    let isOpen = true;
    const mayGo = () => !isOpen || this.hasRoom(tenantId) || this.mayOverdraw(hold, accounts[0]);
    const hold: Hold = {
      add: (bytes) => {
        if (!isOpen) return undefined;
        own += bytes;
        for (const account of accounts) account.bytes += bytes;
        return mayGo() ? undefined : new Promise((go) => this.waiters.add({ mayGo, go }));
      },
      release: () => {
        if (!isOpen) return;
        isOpen = false;
        for (const account of accounts) {
          if (account.overdrawn === hold) account.overdrawn = undefined;
          account.bytes -= own;
        }
        this.close(tenantId);
      },
    };
    return hold;
  }

  /**
   * Messages that are half read could fill the budget and wait for each other. So the first of a tenant's to find no room
   * may pass its share, and one of all may pass the budget, unless it is slow readers who have filled it.
   */
  private mayOverdraw(hold: Hold, own: Account): boolean {
    const account = this.total.bytes < this.limitBytes ? own : this.total;
    return account.leavingBytes < this.limitBytes / 4 && (account.overdrawn ??= hold) === hold;
  }

  private open(tenantId: string): [own: Account, total: Account] {
    const account = this.accounts.get(tenantId) ?? new Account();
    this.accounts.set(tenantId, account);
    account.entries++;
    return [account, this.total];
  }

  private close(tenantId: string): void {
    if (--this.accounts.get(tenantId)!.entries === 0) this.accounts.delete(tenantId);
    for (const waiter of this.waiters) if (waiter.mayGo() && this.waiters.delete(waiter)) waiter.go();
  }
}
