import { RELEASE_METHOD } from '@sluice/mcp-client';
import { describe, expect, it } from 'vitest';
import { fixture, isRunning, node, startsFile, testBridge, untilEnded } from './test-bridge.ts';

/** A bridge to which every start is slow, after the worker's listing of one server. */
async function setUp({ ticket = {}, ...options } = {}) {
  const bridge = await testBridge({ slowStartMs: 0, ...options });
  const { env, pids } = startsFile();
  const target = node([fixture('home-server.mjs')], env);
  const as = (holder, more = {}) => bridge.client(target, { holder, ...ticket, ...more });
  const started = async (count) => {
    await expect.poll(() => pids().length).toBe(count);
    return Number(pids().at(-1));
  };
  await as(null).request('server/discover');
  return { bridge, as, pids, started };
}

describe('a command that starts slowly', () => {
  it('has a spare, which has heard nothing, for each new principal in turn', async () => {
    const { as, started } = await setUp();
    const first = await started(2);
    expect(await as('ada').call('note', { write: 'mine' })).toMatchObject({
      pid: first,
      seen: ['initialize', 'notifications/initialized', 'tools/call'],
    });
    const second = await started(3);
    expect(await as('bob').call('note')).toMatchObject({ pid: second, note: null });
  });

  it("leaves the spare's home to its principal, and gives one who has kept something no other", async () => {
    const { as, started } = await setUp({ idleMs: 200 });
    await started(2);
    await untilEnded((await as('ada').call('note', { write: 'mine' })).pid);
    const spare = await started(3);
    const again = await as('ada').call('note');
    expect([again.note, again.pid === spare]).toEqual(['mine', false]);

    await untilEnded(await as('bob').pid());
    const next = await started(5);
    await expect.poll(() => as('bob').pid(), { interval: 1000 }).toBe(next);
  });

  it('loses its spare when it changes, is removed, or the bridge stops', async () => {
    const { bridge, as, pids, started } = await setUp();
    const old = await started(2);
    expect(await as('ada', { revision: 2 }).pid()).not.toBe(old);
    await untilEnded(old);

    const spare = await started(4);
    await as(null, { revision: 2 }).request(RELEASE_METHOD);
    expect(isRunning(spare)).toBe(false);
    await as('ada', { revision: 3 }).pid();
    await started(6);
    await bridge.close();
    expect(pids().filter(isRunning)).toEqual([]);
  });

  it.each([
    ['starts quickly', { slowStartMs: 600_000 }],
    ['is shared', { ticket: { shareable: true } }],
    ["is one person's account", { ticket: { personal: true } }],
  ])('has none if it %s', async (_, options) => {
    const { bridge, as, pids } = await setUp(options);
    await as('ada').pid();
    await bridge.close();
    expect(pids()).toHaveLength(2);
  });
});
