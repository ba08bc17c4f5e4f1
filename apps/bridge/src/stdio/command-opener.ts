import { type CommandTarget, type Ticket, UpstreamFailure } from '@sluice/mcp-client';
import type { RpcRequest } from '@sluice/protocol';
import { LRUCache } from 'lru-cache';
import type { Connection, OpenOptions } from '../channels/channel.ts';
import type { Opener } from '../channels/opener.ts';
import type { Homes } from '../isolation/homes.ts';
import { narrowRoots } from '../isolation/narrow-roots.ts';
import { revisionKey } from '../requests/server-key.ts';
import { type Era, openCommand } from './open-command.ts';
import type { RecentStderr } from './recent-stderr.ts';

type CommandTicket = Ticket & { readonly target: CommandTarget };

export class CommandOpener implements Opener {
  private readonly eras = new LRUCache<string, Era>({ max: 10_000 });

  constructor(
    private readonly stderr: RecentStderr,
    private readonly homes: Homes,
    private readonly settings: { readonly commands: boolean; readonly dataDir: string },
  ) {}

  async prepare(ticket: CommandTicket, request: RpcRequest): Promise<RpcRequest> {
    if (!this.settings.commands) {
      const message = 'This bridge runs no commands. The operator can allow them with SLUICE_COMMANDS=on.';
      throw new UpstreamFailure('rejected', message, false);
    }
    if (request.method === 'server/discover') await this.homes.keep(ticket);
    if (request.params.inputResponses === undefined) return request;
    return { ...request, params: await narrowRoots(request.params, ticket.target) };
  }

  async open(ticket: CommandTicket, options: OpenOptions): Promise<Connection> {
    const key = revisionKey(ticket);
    try {
      const home = await this.homes.open(ticket, ticket.target);
      const { connection, era } = await openCommand(ticket.target, this.eras.get(key), {
        ...options,
        placement: { home, dataDir: this.settings.dataDir, stores: ticket.egress.stores ?? [] },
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

  isModern(ticket: Ticket): boolean {
    return this.eras.get(revisionKey(ticket)) === 'modern';
  }
}
