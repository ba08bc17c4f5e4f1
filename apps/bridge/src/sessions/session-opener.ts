import { messageOf } from '@sluice/contracts';
import { Egress, type EgressPolicy } from '@sluice/egress';
import { type Ticket, UpstreamFailure, type UrlTarget } from '@sluice/mcp-client';
import { LRUCache } from 'lru-cache';
import type { Connection, OpenOptions } from '../channels/channel.ts';
import { establish } from '../channels/establish.ts';
import type { Opener } from '../channels/opener.ts';
import { SessionChannel } from './session-channel.ts';
import { SseChannel } from './sse-channel.ts';

/** The answers to `initialize` after which the specification has a client try HTTP+SSE. */
const TRY_SSE: ReadonlySet<number | undefined> = new Set([400, 404, 405]);

export class SessionOpener implements Opener {
  // An egress that drops out is left open for the sessions that use it. Its idle sockets close by themselves.
  private readonly egresses = new LRUCache<string, Egress>({ max: 16 });

  async open(ticket: Ticket & { readonly target: UrlTarget }, options: OpenOptions): Promise<Connection> {
    const egress = this.egressFor(ticket.egress);
    const channel = new SessionChannel(ticket.target, egress, options);
    try {
      return await establish(channel, options.signal, () => channel.handshake());
    } catch (error) {
      if (!(error instanceof UpstreamFailure) || !TRY_SSE.has(error.status)) throw error;
      return openSse(new SseChannel(ticket.target, egress, options), options.signal, error);
    }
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

async function openSse(channel: SseChannel, signal: AbortSignal, refusal: UpstreamFailure): Promise<Connection> {
  try {
    return await establish(channel, signal, () => channel.handshake());
  } catch (error) {
    if (channel.recognised || (error instanceof UpstreamFailure && error.reason === 'unauthorized')) throw error;
    const message = `No MCP server answers at this URL. Check its path.\nPOST: ${refusal.message}\nGET: ${messageOf(error)}`;
    throw new UpstreamFailure('rejected', message, false);
  }
}
