import { writeFileSync } from 'node:fs';
import { LIMITS } from '@sluice/contracts';
import { RELEASE_METHOD } from '@sluice/mcp-client';
import { META } from '@sluice/protocol';
import { describe, expect, it } from 'vitest';
import { sessionServer } from './session-server.ts';
import { isRunning, scratchFile, scripted, startsFile, testBridge, untilEnded } from './test-bridge.ts';

describe('an instance', () => {
  it('is started once for waiting calls, and shared with no other tenant, server or holder', async () => {
    const bridge = await testBridge();
    const tickets = [{}, {}, {}, { tenantId: 'other' }, { serverId: 'two' }, { holder: 'bob' }];
    const pids = await Promise.all(tickets.map((ticket) => bridge.client(scripted(), ticket).pid()));
    expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 0, 0, 3, 4, 5]);
  });

  it('goes on starting when its first caller leaves, whose call is then not sent', async () => {
    const starts = startsFile();
    const ada = (await testBridge()).client(scripted('ignore', starts.env));
    const cancellation = new AbortController();
    ada.call('crash', {}, { signal: cancellation.signal }).catch(() => {});
    await expect.poll(starts.pids).toHaveLength(1);
    cancellation.abort();
    expect([String(await ada.pid())]).toEqual(starts.pids());
  });

  it('stops when idle, though never during a call', async () => {
    const bridge = await testBridge({ idleMs: 100 });
    const ada = bridge.client(scripted());
    const held = await ada.hold();
    await untilEnded(await bridge.client(scripted(), { holder: 'bob' }).pid());

    const { pid } = await ada.call('finish');
    expect(await held.outcome).toEqual({ pid });
    await untilEnded(pid);
    expect(await ada.pid()).not.toBe(pid);
  });

  it('is retired by a higher revision once its calls have finished', async () => {
    const bridge = await testBridge();
    const old = bridge.client(scripted());
    const pid = await old.pid();
    const held = await old.hold();

    expect(await bridge.client(scripted(), { revision: 2 }).pid()).not.toBe(pid);
    expect(isRunning(pid)).toBe(true);
    held.cancel();
    await untilEnded(pid);
  });

  it('is released with its server, up to the ticket’s revision', async () => {
    const bridge = await testBridge();
    const tickets = [{ revision: 2 }, { revision: 1 }, { tenantId: 'other' }];
    const pids = [];
    for (const ticket of tickets) pids.push(await bridge.client(scripted(), ticket).pid());
    const worker = bridge.client(scripted(), { holder: null });
    const watch = await worker.listen();

    await worker.request(RELEASE_METHOD);
    expect(pids.map(isRunning)).toEqual([true, false, true]);
    expect(await watch.outcome).toMatchObject({ resultType: 'complete' });
  });

  it('takes the place of its tenant’s least recently used, and is refused if none is idle', async () => {
    const [bridge, server] = [await testBridge(), await sessionServer({ offersStream: false })];
    const as = (holder: string, tenantId = 'acme') => bridge.client(server.target, { holder, tenantId });
    const [recent, stale] = [await as('recent').call('any'), await as('stale').call('any')];
    await as('recent').call('any');
    await Promise.all(Array.from({ length: LIMITS.bridgeInstancesPerTenant - 1 }, (_, n) => as(`busy ${n}`).hold()));
    await expect.poll(() => server.sessions.has(stale.session as string)).toBe(false);
    expect(server.sessions).toContain(recent.session);

    await as('recent').hold();
    await expect(as('late').call('any')).rejects.toMatchObject({ reason: 'rejected', mayHaveRun: false });
    await as('late', 'other').call('any');
  });
});

describe('the worker', () => {
  it('borrows the instance that last started or announced a change, and keeps a listing on one', async () => {
    const bridge = await testBridge();
    const as = (holder: string | null) => bridge.client(scripted(), { holder });
    const [ada, bob] = [await as('ada').pid(), await as('bob').pid()];

    const first = await as(null).request('tools/list');
    await as('ada').call('announce');
    const second = await as(null).request('tools/list');
    expect([first.pid, second.pid]).toEqual([bob, ada]);
    expect(await as(null).request('tools/list', { cursor: first.nextCursor })).toEqual({
      pid: bob,
      tools: [],
      cursor: '',
    });
    expect(await as(null).request('tools/list', { cursor: second.nextCursor })).toMatchObject({ pid: ada });
  });

  it('keeps nothing alive by borrowing, except to finish a listing', async () => {
    const worker = (await testBridge({ idleMs: 200 })).client(scripted(), { holder: null });
    const { pid, nextCursor } = await worker.request('tools/list');
    await expect.poll(worker.pid).not.toBe(pid);
    expect(await worker.request('tools/list', { cursor: nextCursor })).toMatchObject({ pid });
    await untilEnded(pid);
    await expect(worker.request('tools/list', { cursor: nextCursor })).rejects.toMatchObject({ mayHaveRun: false });
  });

  it('listens to a command without starting it, and hears of starts, changes, crashes and failed starts', async () => {
    const [bridge, starts, broken] = [await testBridge(), startsFile(), scratchFile()];
    const target = scripted('refuse', { ...starts.env, BROKEN_FILE: broken });
    const [ada, worker] = [bridge.client(target), bridge.client(target, { holder: null })];
    const watch = await worker.listen();
    const stranger = await bridge.client(target, { tenantId: 'other', holder: null }).listen();
    expect(watch.heard[0]).toMatchObject({
      method: 'notifications/subscriptions/acknowledged',
      params: { notifications: { toolsListChanged: true }, _meta: { [META.subscriptionId]: expect.any(Number) } },
    });
    expect(starts.pids()).toEqual([]);

    await worker.pid();
    await ada.pid();
    await ada.call('announce');
    await expect(ada.call('crash')).rejects.toThrow('exited');
    writeFileSync(broken, '');
    await expect(ada.pid()).rejects.toThrow('exited');

    await bridge.close();
    await Promise.all([watch.outcome, stranger.outcome]);
    expect([watch.changes(), stranger.changes()]).toEqual([4, 0]);
  });
});
