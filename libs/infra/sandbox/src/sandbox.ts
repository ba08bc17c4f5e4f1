import { LIMITS } from '@sluice/contracts';
import { FairShare } from '@sluice/overload';
import { type Ending, type Script, ScriptThread } from './script-thread.ts';

const IDLE_MS = 60_000;

/** Runs scripts in QuickJS, in threads that start on first use and end when idle. */
export class Sandbox {
  private readonly idle: { thread: ScriptThread; timer: NodeJS.Timeout }[] = [];
  private readonly slots = new FairShare({
    total: LIMITS.scriptThreads,
    perTenant: LIMITS.scriptThreadsPerTenant,
    waitingPerTenant: LIMITS.scriptsWaitingPerTenant,
    waitMs: LIMITS.scriptWaitMs,
  });

  /** Waits for a slot, which a script needs in order to run. False if the tenant gets none. */
  acquire(tenantId: string): Promise<boolean> {
    return this.slots.acquire(tenantId);
  }

  release(tenantId: string): void {
    this.slots.release(tenantId);
  }

  async run(script: Script): Promise<Ending> {
    const thread = this.take();
    const ending = await thread.run(script);
    if (thread.usable) this.idle.push({ thread, timer: setTimeout(() => this.retire(), IDLE_MS).unref() });
    return ending;
  }

  private take(): ScriptThread {
    const last = this.idle.pop();
    clearTimeout(last?.timer);
    return last?.thread.usable ? last.thread : new ScriptThread();
  }

  private retire(): void {
    this.idle.shift()?.thread.terminate();
  }
}
