import type { Peer, Remote } from '@sluice/ipc';
import { LightSignal } from '@sluice/mcp-client';
import type { ServerSlots, SlotOwner } from './server-slots.ts';

interface Lender {
  acquireSlot(waitId: number, server: SlotOwner): Promise<boolean>;
  abandonWait(waitId: number): void;
  releaseSlot(server: SlotOwner): void;
}

/** The gateway for large requests takes its slots from the first one's, so that a server's cap holds for both. */
export class BorrowedSlots implements Pick<ServerSlots, 'acquire' | 'release'> {
  private readonly lender: Remote<Lender>;
  private lastWaitId = 0;

  constructor(parent: Peer) {
    this.lender = parent.remote<Lender>();
  }

  acquire(server: SlotOwner, signal: LightSignal): Promise<boolean> {
    const waitId = ++this.lastWaitId;
    signal.addEventListener('abort', () => void this.lender.abandonWait(waitId));
    return this.lender.acquireSlot(waitId, plain(server));
  }

  release(server: SlotOwner): void {
    void this.lender.releaseSlot(plain(server));
  }
}

/** The first gateway's side. It takes its slots back if the other's thread ends. */
export class LentSlots {
  private readonly waits = new Map<number, LightSignal>();
  private readonly lent: SlotOwner[] = [];

  constructor(
    private readonly slots: ServerSlots,
    borrower: Peer,
  ) {
    borrower.serve({
      acquireSlot: (waitId, server) => this.acquire(waitId, server),
      abandonWait: (waitId) => this.waits.get(waitId)?.abort(),
      releaseSlot: (server) => this.release(server),
    } satisfies Lender);
    borrower.onClose(() => {
      for (const signal of this.waits.values()) signal.abort();
      for (const server of this.lent.splice(0)) slots.release(server);
    });
  }

  get count(): number {
    return this.lent.length;
  }

  private async acquire(waitId: number, server: SlotOwner): Promise<boolean> {
    const signal = new LightSignal();
    this.waits.set(waitId, signal);
    const granted = await this.slots.acquire(server, signal);
    this.waits.delete(waitId);
    if (granted) this.lent.push(server);
    return granted;
  }

  private release(server: SlotOwner): void {
    this.lent.splice(
      this.lent.findIndex(({ serverId }) => serverId === server.serverId),
      1,
    );
    this.slots.release(server);
  }
}

function plain({ serverId, options: { maxConcurrent, timeoutMs } }: SlotOwner): SlotOwner {
  return { serverId, options: { maxConcurrent, timeoutMs } };
}
