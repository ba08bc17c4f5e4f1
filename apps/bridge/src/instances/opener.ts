import { Egress, type EgressPolicy } from '@sluice/egress';
import type { Ticket } from '@sluice/mcp-client';
import { LRUCache } from 'lru-cache';
import type { Connection, OpenOptions } from '../channels/channel.ts';
import type { Homes } from '../isolation/homes.ts';
import { openSession } from '../sessions/open-session.ts';
import { type Era, openCommand } from '../stdio/open-command.ts';
import type { RecentStderr } from '../stdio/recent-stderr.ts';
import { revisionKey } from './server-key.ts';

/** Turns a ticket into a process or a session, and keeps what one start can pass to the next. */
export class Opener {
  private readonly eras = new LRUCache<string, Era>({ max: 10_000 });
  // One that drops out is left open for the sessions that use it. Its idle sockets close by themselves.
  private readonly egresses = new LRUCache<string, Egress>({ max: 16 });

  constructor(
    private readonly stderr: RecentStderr,
    private readonly homes: Homes,
    private readonly dataDir: string,
  ) {}

  async open(ticket: Ticket, options: OpenOptions): Promise<Connection> {
    const { target } = ticket;
    if (target.kind === 'url') return openSession(target, this.egressFor(ticket.egress), options);

    const key = revisionKey(ticket);
    try {
      const { connection, era } = await openCommand(target, this.eras.get(key), {
        ...options,
        placement: {
          home: await this.homes.open(ticket, target),
          dataDir: this.dataDir,
          stores: ticket.egress.stores ?? [],
        },
        onStderr: (quote) => this.stderr.note(ticket, quote),
      });
      this.eras.set(key, era);
      return connection;
    } catch (error) {
      // The program may have been upgraded under the same command line.
      if (!options.signal.aborted) this.eras.delete(key);
      throw error;
    }
  }

  /** Such a process hears the capabilities with each request, so one serves them all. */
  isModern(ticket: Ticket): boolean {
    return this.eras.get(revisionKey(ticket)) === 'modern';
  }

  async close(): Promise<void> {
    await Promise.all([...this.egresses.values()].map((egress) => egress.close()));
  }

  private egressFor(policy: EgressPolicy): Egress {
    const key = JSON.stringify(policy);
    const egress = this.egresses.get(key) ?? new Egress(policy);
    this.egresses.set(key, egress);
    return egress;
  }
}
