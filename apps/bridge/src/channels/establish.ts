import type { Greeting, UpstreamFailure } from '@sluice/mcp-client';
import type { Channel, Connection } from './channel.ts';
import { beforeSending } from './failures.ts';

/** Runs a handshake on a new channel. If that fails or is given up, nothing of the channel is left when this rejects. */
export async function establish(
  channel: Channel,
  signal: AbortSignal,
  handshake: () => Promise<Greeting>,
): Promise<Connection> {
  const giveUp = () => void channel.close(signal.reason as UpstreamFailure);
  signal.addEventListener('abort', giveUp);
  try {
    signal.throwIfAborted();
    const lost = channel.peer.lost.then((failure) => Promise.reject(failure));
    return { channel, ...(await Promise.race([lost, handshake()])) };
  } catch (error) {
    await channel.close(beforeSending(error));
    throw error;
  } finally {
    signal.removeEventListener('abort', giveUp);
  }
}
