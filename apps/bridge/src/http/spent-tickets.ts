import { hash } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';

/** Twice a ticket's life, in case the clock that issued it is ahead. */
const GENERATION_MS = 2 * LIMITS.bridgeTicketMs;

/** Remembers each ticket until it has expired, so that a captured request can't be run again. */
export class SpentTickets {
  private recent = new Set<string>();
  private older = new Set<string>();
  private turnsAtMs = 0;

  spend(ciphertext: string, nowMs = performance.now()): boolean {
    if (nowMs >= this.turnsAtMs) {
      [this.older, this.recent] = [this.recent, new Set()];
      this.turnsAtMs = nowMs + GENERATION_MS;
    }
    // A ticket is known by its bytes, since base64 has many spellings for them.
    const digest = hash('sha256', Buffer.from(ciphertext, 'base64url'), 'base64');
    if (this.recent.has(digest) || this.older.has(digest)) return false;
    this.recent.add(digest);
    return true;
  }
}
