import { type Ticket, UpstreamFailure } from '@sluice/mcp-client';
import { revisionKey } from '../requests/server-key.ts';
import type { Instance } from './instance.ts';

/** How long an instance waits for the request for its next page. */
const PAGE_GAP_MS = 30_000;

interface Pin {
  readonly instance: Instance;
  readonly release: () => void;
  readonly timer: NodeJS.Timeout;
}

/**
 * Keeps the pages of a listing on one instance, since a cursor means nothing to another. Two instances may hand out the
 * same cursor, so the one that the worker gets also names its instance.
 */
export class Listings {
  /** One cursor has several pins when listings run side by side. */
  private readonly pins = new Map<string, Pin[]>();

  /** Holds the instance for the next page, and returns the cursor that leads back to it. */
  pin(instance: Instance, serverCursor: string): string {
    const cursor = `${instance.id}:${serverCursor}`;
    const key = revisionKey(instance.ticket) + cursor;
    const timer = setTimeout(() => this.take(key)?.release(), PAGE_GAP_MS).unref();
    this.pins.set(key, [...(this.pins.get(key) ?? []), { instance, release: instance.borrow(), timer }]);
    return cursor;
  }

  async resume<T>(
    ticket: Ticket,
    cursor: string,
    readPage: (instance: Instance, serverCursor: string) => Promise<T>,
  ): Promise<T> {
    const pin = this.take(revisionKey(ticket) + cursor);
    if (!pin) throw new UpstreamFailure('rejected', 'The listing has lapsed, and must begin again.', false);
    try {
      return await readPage(pin.instance, cursor.slice(cursor.indexOf(':') + 1));
    } finally {
      pin.release();
    }
  }

  private take(key: string): Pin | undefined {
    const pins = this.pins.get(key);
    const oldest = pins?.shift();
    if (pins?.length === 0) this.pins.delete(key);
    clearTimeout(oldest?.timer);
    return oldest;
  }
}
