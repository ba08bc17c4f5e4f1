import type { Log } from '@sluice/contracts';
import { type Ticket, UpstreamFailure } from '@sluice/mcp-client';
import type { RpcRequest } from '@sluice/protocol';
import { LRUCache } from 'lru-cache';
import type { Connection, OpenOptions } from '../channels/channel.ts';
import type { Opener } from '../channels/opener.ts';
import type { Homes } from '../isolation/homes.ts';
import { narrowRoots } from '../isolation/narrow-roots.ts';
import type { Placement } from '../isolation/spawn-isolated.ts';
import { revisionKey, serverKey } from '../requests/server-key.ts';
import { type Era, openCommand } from './open-command.ts';
import type { RecentStderr } from './recent-stderr.ts';
import { type CommandTicket, Spares } from './spares.ts';
import { spawnCommand } from './spawn-command.ts';

export class CommandOpener implements Opener {
  private readonly eras = new LRUCache<string, Era>({ max: 10_000 });
  private readonly spares: Spares;
  /** The holder of each process that runs or is starting, since its home must stay where it is. */
  private readonly occupants = new Set<{ readonly key: string }>();

  constructor(
    private readonly stderr: RecentStderr,
    private readonly homes: Homes,
    private readonly settings: { readonly commands: boolean; readonly dataDir: string; readonly slowStartMs: number },
    log: Log,
  ) {
    this.spares = new Spares(homes, (ticket, home) => spawnCommand(ticket.target, this.placement(ticket, home)), log);
  }

  async prepare(ticket: CommandTicket, request: RpcRequest): Promise<RpcRequest> {
    if (!this.settings.commands) {
      const message = 'This bridge runs no commands. The operator can allow them with SLUICE_COMMANDS=on.';
      throw new UpstreamFailure('rejected', message, false);
    }
    void this.spares.stopUpTo(ticket, ticket.revision - 1);
    if (request.method === 'server/discover') await this.homes.keep(ticket);
    if (request.params.inputResponses === undefined) return request;
    return { ...request, params: await narrowRoots(request.params, ticket.target) };
  }

  async open(ticket: CommandTicket, options: OpenOptions): Promise<Connection> {
    const key = revisionKey(ticket);
    const occupant = { key: `${serverKey(ticket)} ${ticket.holder}` };
    const mayMove = ticket.holder !== null && ![...this.occupants].some((other) => other.key === occupant.key);
    this.occupants.add(occupant);
    const startedMs = performance.now();
    try {
      const spare = mayMove ? this.spares.take(ticket) : undefined;
      // Nothing is awaited once a spare is taken, since its channel must be listening before it can exit.
      const home = spare?.home ?? (await this.homes.open(ticket, ticket.target));
      const { connection, era } = await openCommand(
        ticket.target,
        this.eras.get(key),
        {
          ...options,
          placement: this.placement(ticket, home),
          onStderr: (quote) => this.stderr.note(ticket, quote),
        },
        spare,
      );
      this.eras.set(key, era);
      void connection.channel.peer.lost.then(() => this.occupants.delete(occupant));
      // A server with one process for all, or with one user, has no next principal to wait for.
      const isSlow = performance.now() - startedMs >= this.settings.slowStartMs;
      if (isSlow && !ticket.shareable && !ticket.personal) this.spares.keep(ticket);
      return connection;
    } catch (error) {
      this.occupants.delete(occupant);
      // The program may have been upgraded under the same command line.
      if (!options.signal.aborted) this.eras.delete(key);
      throw error;
    }
  }

  isModern(ticket: Ticket): boolean {
    return this.eras.get(revisionKey(ticket)) === 'modern';
  }

  release(ticket: Ticket): Promise<void> {
    return this.spares.stopUpTo(ticket, ticket.revision);
  }

  close(): Promise<void> {
    return this.spares.close();
  }

  private placement({ egress }: Ticket, home: string): Placement {
    return { home, dataDir: this.settings.dataDir, stores: egress.stores ?? [] };
  }
}
