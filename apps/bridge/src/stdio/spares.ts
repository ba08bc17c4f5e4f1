import { isDeepStrictEqual } from 'node:util';
import { LIMITS, type Log, messageOf } from '@sluice/contracts';
import type { CommandTarget, Ticket } from '@sluice/mcp-client';
import type { Homes } from '../isolation/homes.ts';
import type { SpawnedCommand } from '../isolation/spawn-isolated.ts';
import { serverKey } from '../requests/server-key.ts';
import { reapProcessGroup } from './reap-process-group.ts';
import { drainStderr } from './stderr-tail.ts';

export type CommandTicket = Ticket & { readonly target: CommandTarget };

type AtHome = SpawnedCommand & { readonly home: string };

interface Spare {
  readonly ticket: CommandTicket;
  readonly expiry: NodeJS.Timeout;
  readonly spawning: Promise<void>;
  home?: string;
  spawned?: AtHome;
  stopDraining?: () => void;
}

/**
 * One process ahead of need for each command that starts slowly. A spare is sent nothing, not even a handshake, so it
 * knows of no caller, and suits a client with any capabilities. It goes to one principal, and is never taken back.
 */
export class Spares {
  private readonly byServer = new Map<string, Spare>();
  private readonly stopping = new Set<Promise<void>>();
  private closed = false;

  constructor(
    private readonly homes: Homes,
    private readonly spawn: (ticket: CommandTicket, home: string) => Promise<SpawnedCommand>,
    private readonly log: Log,
  ) {}

  /** Starts a spare, unless the server has one or there is no room. */
  keep(ticket: CommandTicket): void {
    const key = serverKey(ticket);
    const ofTenant = [...this.byServer.values()].filter((spare) => spare.ticket.tenantId === ticket.tenantId);
    const isFull = ofTenant.length >= LIMITS.sparesPerTenant || this.byServer.size >= LIMITS.sparesPerBridge;
    if (this.closed || isFull || this.byServer.has(key)) return;

    const drop = () => this.byServer.get(key) === spare && void this.stop(key);
    const start = async () => {
      const home = await this.homes.openSpare(ticket);
      spare.home = home;
      spare.spawned = { ...(await this.spawn(ticket, home)), home };
      const { child } = spare.spawned;
      child.once('exit', drop);
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on('error', drop);
      // A process whose log nobody reads would stall before it has started.
      spare.stopDraining = drainStderr(child.stderr);
    };
    const spare: Spare = {
      ticket,
      expiry: setTimeout(drop, LIMITS.spareMs).unref(),
      spawning: start().catch((error: unknown) => {
        this.log.warn(
          { tenantId: ticket.tenantId, serverId: ticket.serverId, error: messageOf(error) },
          'A spare failed to start',
        );
        drop();
      }),
    };
    this.byServer.set(key, spare);
  }

  /** The server's spare, if it was started as this ticket would start one, and its home can become the holder's. */
  take(ticket: CommandTicket): AtHome | undefined {
    const key = serverKey(ticket);
    const spare = this.byServer.get(key);
    if (!spare?.spawned) return undefined;
    if (!isDeepStrictEqual(startOf(spare.ticket), startOf(ticket))) {
      void this.stopUpTo(ticket, ticket.revision);
      return undefined;
    }
    if (!this.homes.claimSpare(spare.spawned.home, ticket, ticket.target)) return undefined;
    this.byServer.delete(key);
    clearTimeout(spare.expiry);
    spare.stopDraining?.();
    this.keep(ticket);
    return spare.spawned;
  }

  async stopUpTo(ticket: Ticket, revision: number): Promise<void> {
    const key = serverKey(ticket);
    if ((this.byServer.get(key)?.ticket.revision ?? Infinity) <= revision) await this.stop(key);
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.stopping, ...[...this.byServer.keys()].map((key) => this.stop(key))]);
  }

  private stop(key: string): Promise<void> {
    const spare = this.byServer.get(key)!;
    this.byServer.delete(key);
    clearTimeout(spare.expiry);
    const stopped = spare.spawning.then(async () => {
      const child = spare.spawned?.child;
      if (child) await reapProcessGroup(child);
      for (const pipe of child?.stdio ?? []) pipe?.destroy();
      if (spare.home) await this.homes.eraseSpare(spare.home);
      this.stopping.delete(stopped);
    });
    this.stopping.add(stopped);
    return stopped;
  }
}

function startOf({ revision, target, egress }: Ticket): unknown {
  return [revision, target, egress.stores];
}
