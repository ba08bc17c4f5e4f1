/** A gateway that could not reach the database either has this long to be heard again. */
const GRACE_MS = 10_000;
const LONGEST_GAP_MS = 5000;

/**
 * Knows for how long the sealer has been in touch with the database. After an outage, a failover or a machine's sleep, every
 * gateway looks dead, and may be about to write the outcomes that it owes.
 */
export class Contact {
  private sinceMs = 0;
  private lastMs = 0;

  isEstablished(nowMs: number): boolean {
    return this.lastMs - this.sinceMs >= GRACE_MS && nowMs - this.lastMs <= LONGEST_GAP_MS;
  }

  /** The time is the wall clock's, since a monotonic one stands still while the machine sleeps. */
  made(nowMs: number): void {
    if (Math.abs(nowMs - this.lastMs) > LONGEST_GAP_MS) this.sinceMs = nowMs;
    this.lastMs = nowMs;
  }

  lost(): void {
    this.lastMs = 0;
  }
}
