import { LIMITS } from '@sluice/contracts';
import type { LightSignal } from '@sluice/mcp-client';
import type { RegisteredServer } from '@sluice/tenants';

export interface SlotOwner {
  readonly serverId: string;
  readonly options: Pick<RegisteredServer['options'], 'maxConcurrent' | 'timeoutMs'>;
}

interface Usage {
  taken: number;
  readonly waiting: Set<() => void>;
}

/** Caps the calls that this gateway has at each server. A burst waits briefly in a bounded queue. This is no p-queue, so that a call which finds a free slot waits for no promise. */
export class ServerSlots {
  private readonly usage = new Map<string, Usage>();

  /** After true, the caller must `release`. */
  acquire({ serverId: id, options }: SlotOwner, signal: LightSignal): boolean | Promise<boolean> {
    const usage = this.usage.get(id) ?? { taken: 0, waiting: new Set() };
    this.usage.set(id, usage);
    if (usage.taken < options.maxConcurrent) {
      usage.taken++;
      return true;
    }
    if (usage.waiting.size >= LIMITS.waitingCallsPerServer) return false;

    return new Promise((resolve) => {
      const leave = (admitted: boolean) => {
        clearTimeout(timer);
        usage.waiting.delete(admit);
        resolve(admitted);
      };
      const admit = () => leave(true);
      const timer = setTimeout(() => leave(false), Math.min(options.timeoutMs, LIMITS.slotWaitMs));
      usage.waiting.add(admit);
      signal.addEventListener('abort', () => leave(false));
    });
  }

  release({ serverId: id, options }: SlotOwner): void {
    const usage = this.usage.get(id)!;
    const [next] = usage.waiting;
    if (next && usage.taken <= options.maxConcurrent) next();
    else if (--usage.taken === 0) this.usage.delete(id);
  }
}
