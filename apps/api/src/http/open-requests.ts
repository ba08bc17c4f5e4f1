import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** The wait is counted from the last arrival, so that it does not add to the time for which the gateway drains its calls. */
const FINISH_MS = 10_000;

/** The REST requests under way. They finish before the listener closes, so that no change is made with its answer lost. */
export class OpenRequests {
  private count = 0;
  private lastArrivalMs = 0;

  add(response: ServerResponse): void {
    this.count++;
    this.lastArrivalMs = performance.now();
    response.on('close', () => this.count--);
  }

  async finished(): Promise<void> {
    while (this.count > 0 && performance.now() < this.lastArrivalMs + FINISH_MS) await sleep(20);
  }
}
