import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { LIMITS } from '@sluice/contracts';
import { BRIDGE_FAILURE, Bridges, exchange } from '@sluice/mcp-client';
import { SecretKey } from '@sluice/secrets';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serve } from './session-server.ts';
import { scripted, startsFile, testBridge } from './test-bridge.ts';

function callerOf(url, key, target = scripted()) {
  const bridges = new Bridges([url], key, { allow: [], services: [] });
  onTestFinished(() => bridges.close());
  const route = bridges.routeTo({ tenantId: 'acme', serverId: 'one', revision: 1, holder: 'ada', target });
  return async (name, options = {}) => (await exchange(route, 'tools/call', { name }, options)).reply.result;
}

/** Stands between a caller and the test's bridge, and keeps what the caller sends. */
async function relayTo(url) {
  const relay = { sent: [], sockets: [], isSilent: false };
  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    near.on('data', (chunk) => relay.isSilent || (relay.sent.push(chunk), far.write(chunk)));
    far.on('data', (chunk) => relay.isSilent || near.write(chunk));
    relay.sockets.push(...[near, far].map((socket) => socket.on('error', () => {})));
  });
  const cut = () => relay.sockets.splice(0).forEach((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (server.close(), cut()));
  return Object.assign(relay, { cut, url: `http://127.0.0.1:${server.address().port}` });
}

const untilHeld = (call) =>
  new Promise((held) => {
    const outcome = call('hold', { progress: true, onNotification: () => held({ outcome }) }).catch((error) => error);
  });

describe('the door of the bridge', () => {
  it('answers health checks without the key, and nothing else', async () => {
    const bridge = await testBridge();
    const statusOf = async (path) => (await fetch(bridge.url + path)).status;
    expect(await Promise.all(['/healthz', '/readyz', '/link'].map(statusOf))).toEqual([200, 200, 404]);
  });

  it('starts nothing for a caller with another key, and does not blame the server’s credentials', async () => {
    const starts = startsFile();
    const call = callerOf((await testBridge()).url, SecretKey.generate(), scripted('refuse', starts.env));
    const message = expect.stringContaining('SLUICE_BRIDGE_KEY');
    await expect(call('pid')).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: false, message });
    expect(starts.pids()).toEqual([]);
  });

  it('shows no secret on the wire, and runs nothing when that is played again', async () => {
    const key = SecretKey.generate();
    const bridge = await testBridge({ key });
    const relay = await relayTo(bridge.url);
    const call = callerOf(relay.url, key, scripted('refuse', { API_TOKEN: 'hunter2hunter2' }));
    await call('pid');
    expect(Buffer.concat(relay.sent).toString('latin1')).not.toMatch(/hunter2|tools\/call/);

    const [upgrade, ...rest] = relay.sent;
    const again = connect(Number(new URL(bridge.url).port), '127.0.0.1').on('error', () => {});
    again.write(upgrade);
    await once(again, 'data');
    again.write(Buffer.concat(rest));
    await new Promise((closed) => again.resume().on('close', closed));
    expect((await call('seen')).seen.filter(({ params }) => params?.name === 'pid')).toHaveLength(1);
  });

  it('tells each side when the other is of another release', async () => {
    const message = expect.stringContaining('different releases');
    const posted = await fetch(`${(await testBridge()).url}/mcp`, { method: 'POST', body: '{}' });
    expect(await posted.json()).toMatchObject({
      error: { code: BRIDGE_FAILURE, message, data: { mayHaveRun: false } },
    });

    const older = await serve((_, response) => response.writeHead(404).end());
    await expect(callerOf(older.url, SecretKey.generate())('pid')).rejects.toMatchObject({
      mayHaveRun: false,
      message,
    });
  });

  it('takes a large ticket and a request at the limit, and refuses one past it', async () => {
    const env = Object.fromEntries(['A', 'B', 'C'].map((name) => [name, name.repeat(100_000)]));
    const ada = (await testBridge()).client(scripted('refuse', env));
    await ada.call('pid', { text: 'x'.repeat(LIMITS.mcpRequestBytes) });
    const tooLong = ada.call('pid', { text: 'x'.repeat(2 * LIMITS.mcpRequestBytes) });
    await expect(tooLong).rejects.toMatchObject({ reason: 'rejected', mayHaveRun: false });
  });

  it('refuses commands when they are off', async () => {
    const ada = (await testBridge({ commands: false })).client(scripted());
    await expect(ada.pid()).rejects.toMatchObject({ reason: 'rejected', mayHaveRun: false });
    await expect(ada.listen()).rejects.toMatchObject({ reason: 'rejected' });
  });
});

describe('a link that is lost', () => {
  it('leaves its calls unknown and cancelled, and the next call opens another', async () => {
    const key = SecretKey.generate();
    const relay = await relayTo((await testBridge({ key })).url);
    const call = callerOf(relay.url, key);
    const { outcome } = await untilHeld(call);
    relay.cut();
    expect(await outcome).toMatchObject({ reason: 'unreachable', mayHaveRun: true });
    const methods = async () => (await call('seen')).seen.map(({ method }) => method);
    await expect.poll(methods).toContain('notifications/cancelled');
  });

  it('is known not to have taken a call while the bridge is down, and serves again when it is back', async () => {
    const key = SecretKey.generate();
    const bridge = await testBridge({ key });
    const call = callerOf(bridge.url, key);
    await call('pid');
    await bridge.close();
    await expect(call('pid')).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: false });
    await testBridge({ key, port: Number(new URL(bridge.url).port) });
    expect(await call('pid')).toHaveProperty('pid');
  });

  it('is noticed when it falls silent, though not while it is only idle', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const key = SecretKey.generate();
    const relay = await relayTo((await testBridge({ key })).url);
    const call = callerOf(relay.url, key);
    const { outcome } = await untilHeld(call);
    for (let beat = 0; beat < 6; beat++) {
      vi.advanceTimersByTime(LIMITS.bridgeSilenceMs / 3);
      await call('pid');
    }
    expect(relay.sockets).toHaveLength(2);

    relay.isSilent = true;
    vi.advanceTimersByTime(2 * LIMITS.bridgeSilenceMs);
    expect(await outcome).toMatchObject({ mayHaveRun: true, message: expect.stringContaining('silent') });
  });
});
