import { messageOf } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { UpstreamFailure, type UrlTarget } from '@sluice/mcp-client';
import type { Connection, OpenOptions } from '../channels/channel.ts';
import { establish } from '../channels/establish.ts';
import { SessionChannel } from './session-channel.ts';
import { SseChannel } from './sse-channel.ts';

/** The answers to `initialize` after which the specification has a client try HTTP+SSE. */
const TRY_SSE: ReadonlySet<number | undefined> = new Set([400, 404, 405]);

export async function openSession(target: UrlTarget, egress: Egress, options: OpenOptions): Promise<Connection> {
  const channel = new SessionChannel(target, egress, options);
  try {
    return await establish(channel, options.signal, () => channel.handshake());
  } catch (error) {
    if (!(error instanceof UpstreamFailure) || !TRY_SSE.has(error.status)) throw error;
    return openSse(new SseChannel(target, egress, options), options.signal, error);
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
