import { getEventListeners } from 'node:events';
import { expect, it } from 'vitest';
import { Peer } from '../src/channels/peer.ts';

it('stops all the requests that share a signal, and leaves no listener of those that have ended', async () => {
  const peer = new Peer(async () => {}, { onNotification() {}, onRequest() {} });
  const stop = new AbortController();
  const outcomes = Promise.allSettled([1, 2, 3].map(() => peer.request('ping', {}, { signal: stop.signal })));
  peer.receive({ kind: 'response', id: 1, reply: { result: {} } });
  expect(getEventListeners(stop.signal, 'abort')).toHaveLength(2);

  stop.abort();
  const cancelled = { reason: { reason: 'cancelled', mayHaveRun: true } };
  expect(await outcomes).toMatchObject([{ value: { result: {} } }, cancelled, cancelled]);
  expect(getEventListeners(stop.signal, 'abort')).toEqual([]);
});
