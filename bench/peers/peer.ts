import { type Stack, until } from '@sluice/testing';
import { closedLoop } from '../lib/closed-loop.ts';
import type { Contender } from '../lib/contenders.ts';
import { echo, type Session } from './sse-session.ts';

/** What a gateway does for each call, as it runs here. */
export interface Controls {
  readonly protocol: string;
  readonly auth: string;
  readonly policy: string;
  readonly 'schema check': string;
  readonly quota: string;
  readonly 'durable audit': string;
}

export interface Peer {
  readonly contender: Contender;
  readonly controls: Controls;
}

export const NO_CONTROLS = { auth: 'no', policy: 'no', 'schema check': 'no', quota: 'no', 'durable audit': 'no' };

export const SLUICE_CONTROLS: Controls = {
  protocol: '2026-07-28',
  auth: 'API key',
  policy: 'grants',
  'schema check': 'yes',
  quota: 'calls and tokens',
  'durable audit': 'before and after, signed',
};

/** Waits until a peer lists the echo tool, under whatever name it gives it, and then drives it over that one session. */
export async function contenderOn(stack: Stack, session: Session): Promise<Contender> {
  stack.own(session);
  const find = async () => /"name": ?"([^"]*echo)"/.exec(await session.request('tools/list', {}))?.[1];
  const tool = await until('a peer to list the echo tool', find);
  return async (callers, seconds) => ({
    ...(await closedLoop(callers, seconds, (number) => echo(session, tool, number))),
    sealedMs: 0,
  });
}
