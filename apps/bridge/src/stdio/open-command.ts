import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandTarget } from '@sluice/mcp-client';
import { MODERN_ENVELOPE, MODERN_VERSION } from '@sluice/protocol';
import type { Connection } from '../channels/channel.ts';
import { establish } from '../channels/establish.ts';
import { legacyHandshake } from '../channels/initialize.ts';
import { LIST_CHANGES } from '../channels/list-changes.ts';
import type { Peer } from '../channels/peer.ts';
import type { Placement, SpawnedCommand } from '../isolation/spawn-isolated.ts';
import { LateDiscovery, modernHandshake, probingHandshake } from './handshakes.ts';
import { spawnCommand } from './spawn-command.ts';
import { type CommandOptions, StdioChannel } from './stdio-channel.ts';

export type Era = 'modern' | 'legacy';

const HANDSHAKES = { modern: modernHandshake, legacy: legacyHandshake } as const;
const LISTEN_AGAIN_MS = 1000;

/** Starts a command and shakes hands. Finding out its era may take a second process. */
export async function openCommand(
  target: CommandTarget,
  known: Era | undefined,
  options: CommandOptions & { readonly placement: Placement },
  spare?: SpawnedCommand,
): Promise<{ connection: Connection; era: Era }> {
  // A spare runs already, and only its channel can stop it.
  if (!spare) options.signal.throwIfAborted();
  const channel = new StdioChannel(spare ?? (await spawnCommand(target, options.placement)), target, options);
  try {
    const handshake = known ? HANDSHAKES[known] : probingHandshake;
    const connection = await establish(channel, options.signal, () => handshake(channel.peer, options.capabilities));
    const era = known ?? (connection.protocolVersion === MODERN_VERSION ? 'modern' : 'legacy');
    if (era === 'modern') void listenWhileRunning(channel.peer);
    return { connection, era };
  } catch (error) {
    if (error instanceof LateDiscovery) return openCommand(target, 'modern', options);
    // Some legacy servers exit on anything that comes before `initialize`.
    if (!known && channel.crashed) return openCommand(target, 'legacy', options);
    throw error;
  }
}

// A modern server announces changes only to a subscriber. One that refuses the subscription is not asked again.
async function listenWhileRunning(peer: Peer): Promise<void> {
  const notifications = Object.fromEntries(Object.values(LIST_CHANGES).map((field) => [field, true]));
  const params = { notifications, _meta: MODERN_ENVELOPE };
  while ((await peer.request('subscriptions/listen', params).catch(() => undefined))?.result) {
    await sleep(LISTEN_AGAIN_MS, undefined, { ref: false });
  }
}
