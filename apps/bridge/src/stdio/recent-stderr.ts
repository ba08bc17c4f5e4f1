import { LIMITS, type Stderr } from '@sluice/contracts';
import type { Ticket } from '@sluice/mcp-client';
import { LRUCache } from 'lru-cache';
import { revisionKey } from '../requests/server-key.ts';
import type { QuoteStderr } from './stderr-tail.ts';

/** For each server, the stderr of the process that wrote last. It outlives the process, since a crash is when it is wanted. */
export class RecentStderr {
  private readonly latest = new LRUCache<string, { quote: QuoteStderr; writtenMs: number }>({
    max: LIMITS.stderrServers,
  });

  note(ticket: Ticket, quote: QuoteStderr): void {
    this.latest.set(revisionKey(ticket), { quote, writtenMs: Date.now() });
  }

  read(ticket: Ticket): Stderr {
    const found = this.latest.get(revisionKey(ticket));
    if (!found) return { text: '', writtenAt: null };
    return { text: found.quote(LIMITS.stderrLength), writtenAt: new Date(found.writtenMs).toISOString() };
  }
}
