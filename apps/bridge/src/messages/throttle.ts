import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';

/** A second's worth may come at once. */
const BURST_MS = 1000;
const LEAST_REST_MS = 5;

/**
 * Slows down output that answers no call, such as logs and junk. Taking turns would keep a flood from holding up others,
 * but not from using all the time that they leave.
 */
export class Throttle {
  private dueMs = -Infinity;
  private owedMs = 0;

  count(bytes: number, messages: number): void {
    this.owedMs += 1000 * (bytes / LIMITS.strayBytesPerSecond + messages / LIMITS.strayMessagesPerSecond);
  }

  /** If it returns a promise, the caller reads no more until that resolves. */
  rest(): Promise<void> | undefined {
    if (this.owedMs === 0) return undefined;
    const nowMs = performance.now();
    this.dueMs = Math.max(this.dueMs, nowMs - BURST_MS) + this.owedMs;
    this.owedMs = 0;
    return this.dueMs - nowMs < LEAST_REST_MS ? undefined : sleep(this.dueMs - nowMs, undefined, { ref: false });
  }
}
