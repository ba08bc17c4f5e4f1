import { json } from 'node:stream/consumers';
import { LIMITS } from '@sluice/contracts';
import { encodeRequest, EVENT_STREAM_HEADERS } from '@sluice/protocol';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serve } from './session-server.ts';
import { fixture, node, scripted, startsFile, testBridge, untilEnded } from './test-bridge.ts';

const MB = 2 ** 20;
const noisy = (env) => node([fixture('noisy-server.mjs')], env);

function useFakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

/** Asks for a long answer, and stops reading at its start, as a gateway does whose budget is full. */
function stall({ route }, bytes) {
  const body = encodeRequest(1, 'tools/call', { name: 'long', arguments: { bytes } });
  const reader = { bytes: 0 };
  reader.started = new Promise((started) => {
    reader.ended = new Promise((ended) => {
      route.dispatcher.dispatch(
        { body },
        {
          onResponseStart: (controller) => (controller.pause(), started(controller)),
          onResponseData: (_, chunk) => (reader.bytes += chunk.length),
          onResponseEnd: () => ended(),
          onResponseError: (_, error) => ended(error),
        },
      );
    });
  });
  return reader;
}

describe('a command that floods its output', () => {
  const log = `${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message', params: { level: 'info' } })}\n`;

  it.each([
    ['stdout', 'Working.\n'],
    ['stdout', '{\n'],
    ['stdout', log],
    ['stderr', 'Working.\n'],
  ])('with %s of %j is made to wait, while others are served', async (stream, text) => {
    const bridge = await testBridge();
    const [ada, bob] = [bridge.client(noisy()), bridge.client(noisy(), { holder: 'bob' })];
    await Promise.all([ada.pid(), bob.pid()]);
    // Read as fast as it comes, this would be over long before the other's calls.
    const flood = ada.call('flood', { stream, text, chunks: 4000 }).catch(() => 'stopped');
    for (let count = 0; count < 200; count++) await bob.pid();
    await bridge.close();
    expect(await flood).toBe('stopped');
  });

  it.each(['Working. ', '{"a":1,'])(
    'with %j and no end of line is stopped, and is not listed as well',
    async (text) => {
      const bridge = await testBridge();
      const ada = bridge.client(noisy());
      const pid = await ada.pid();
      const message = expect.stringContaining('was stopped for writing a line of over');
      const flood = ada.call('flood', { stream: 'stdout', text, chunks: 4000 });
      await expect(flood).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: true, message });
      await untilEnded(pid);
      await expect(bridge.client(noisy(), { holder: null }).request('tools/list')).rejects.toMatchObject({ message });
      expect(await ada.pid()).not.toBe(pid);
    },
  );

  it('is stopped too if it falls silent within a line', async () => {
    useFakeTimeouts();
    const ada = (await testBridge()).client(noisy());
    const { outcome } = await ada.open('tools/call', { name: 'stutter' });
    vi.advanceTimersByTime(LIMITS.unfinishedMessageMs);
    await expect(outcome).rejects.toThrow('leaving a line unfinished');
  });
});

describe('a caller that stops reading an answer', () => {
  it('holds up only its tenant’s further large answers, and gets them all when it goes on', async () => {
    const written = startsFile();
    const bridge = await testBridge({ answerBytes: 12 * MB });
    const of = (tenantId, holder) =>
      bridge.client(noisy({ WRITTEN_FILE: written.env.STARTS_FILE }), { tenantId, holder });
    const first = stall(of('acme', 'ada'), 7 * MB);
    const controller = await first.started;
    await of('acme', 'bob').pid();
    const second = of('acme', 'bob').call('long', { bytes: 2 * MB, exits: true });

    await Promise.all([of('acme', 'ada').pid(), of('acme', 'eve').pid()]);
    expect((await of('other', 'ada').call('long', { bytes: 4 * MB })).value).toHaveLength(4 * MB);
    await expect.poll(written.pids).toHaveLength(2);
    expect(first.bytes).toBe(0);

    controller.resume();
    expect(await first.ended).toBeUndefined();
    expect(first.bytes).toBeGreaterThan(7 * MB);
    expect((await second).value).toHaveLength(2 * MB);
  });

  it.each(['gives up', 'passes its deadline'])('frees the budget when it %s', async (how) => {
    useFakeTimeouts();
    const ada = (await testBridge({ answerBytes: MB })).client(noisy());
    const reader = stall(ada, 2 * MB);
    const controller = await reader.started;
    if (how === 'gives up') controller.abort(new Error('It went unread.'));
    else vi.advanceTimersByTime(LIMITS.bridgeUnreadMs);
    expect((await reader.ended).message).toContain('went unread');
    expect((await ada.call('long', { bytes: 2 * MB })).value).toHaveLength(2 * MB);
  });
});

it('makes a large request wait for its tenant’s share, and then refuses it unsent', async () => {
  useFakeTimeouts();
  const bridge = await testBridge({ requestBytes: 2 * MB });
  const ada = bridge.client(scripted());
  const large = { text: 'x'.repeat(MB) };
  await ada.open('tools/call', { name: 'hold', arguments: large });
  const refused = ada.call('pid', large).catch((failure) => failure);
  await bridge.client(scripted(), { tenantId: 'other' }).call('pid', large);
  vi.advanceTimersByTime(LIMITS.bridgeRoomWaitMs);
  expect(await refused).toMatchObject({ reason: 'rejected', mayHaveRun: false });

  const waiting = ada.call('mirror', large);
  await ada.call('finish');
  expect((await waiting).value.params.arguments).toEqual(large);
});

describe('a session’s large messages', () => {
  const asEvent = (message, ending) =>
    `${JSON.stringify(message, undefined, 1).replace(/^/gm, 'data: ').replaceAll('\n', ending)}${ending}${ending}`;

  /** Echoes a call's arguments, after doing so in its progress if it can stream. */
  async function echoServer(way) {
    let shared;
    async function handle(incoming, response) {
      if (incoming.method === 'GET' && way === 'HTTP+SSE')
        return (shared = response.writeHead(200, EVENT_STREAM_HEADERS)).write('event: endpoint\ndata: /post\n\n');
      if (incoming.method !== 'POST' || (way === 'HTTP+SSE' && incoming.url !== '/post'))
        return response.writeHead(405).end();
      const { id, params } = await json(incoming);
      if (id === undefined) return response.writeHead(202).end();
      const answer = { result: { protocolVersion: '2025-06-18', ...params.arguments }, jsonrpc: '2.0', id };
      if (way === 'JSON') return response.end(`\uFEFF${JSON.stringify(answer, undefined, 1)}`);
      const progress = {
        jsonrpc: '2.0',
        method: 'notifications/progress',
        params: { ...params.arguments, ...params._meta },
      };
      const events = asEvent(progress, '\r') + asEvent(answer, '\r\n');
      shared?.write(events);
      return shared ? response.writeHead(202).end() : response.writeHead(200, EVENT_STREAM_HEADERS).end(events);
    }
    return serve((incoming, response) => void handle(incoming, response));
  }

  it.each(['JSON', 'events', 'HTTP+SSE'])('pass both ways as %s, and give their budget back', async (way) => {
    const ada = (await testBridge({ requestBytes: 1, answerBytes: 1 })).client(await echoServer(way));
    const rows = Array.from({ length: 12_000 }, (_, at) => ({ at, text: 'é\n"😀' }));
    for (let round = 0; round < 2; round++) {
      const heard = [];
      const onNotification = ({ params }) => heard.push(params.rows.length);
      expect((await ada.call('echo', { rows }, { progress: true, onNotification })).rows).toEqual(rows);
      expect(heard).toEqual(way === 'JSON' ? [] : [rows.length]);
    }
  });
});
