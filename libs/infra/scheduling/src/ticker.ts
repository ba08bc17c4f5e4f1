import { setTimeout as sleep } from 'node:timers/promises';
import { type Log, messageOf } from '@sluice/contracts';

/** Repeats a task with a pause between runs. Runs never overlap, and an outage is logged once, not once a run. */
export class Ticker {
  private stopped = false;
  private pause = new AbortController();
  private running: Promise<void> | undefined;

  constructor(
    private readonly name: string,
    private readonly pauseMs: number,
    private readonly log: Log,
    private readonly task: () => Promise<unknown>,
  ) {}

  start(): void {
    this.running ??= this.repeat();
  }

  /** Skips the current pause, or the next one if the task is running. */
  wake(): void {
    this.pause.abort();
  }

  /** Waits for a run in progress. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.running;
  }

  private async repeat(): Promise<void> {
    let failing = false;
    while (!this.stopped) {
      if (this.pause.signal.aborted) this.pause = new AbortController();
      try {
        await this.task();
        if (failing) this.log.info({}, `${this.name} works again`);
        failing = false;
      } catch (error) {
        if (!failing) this.log.error({ error: messageOf(error) }, `${this.name} failed`);
        failing = true;
      }
      await sleep(this.pauseMs, undefined, { signal: this.pause.signal }).catch(() => {});
    }
  }
}
