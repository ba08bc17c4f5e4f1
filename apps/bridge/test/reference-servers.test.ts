import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { type Target, UPSTREAM_META } from '@sluice/mcp-client';
import { asObject, type RpcNotification } from '@sluice/protocol';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fixture, node, testBridge } from './test-bridge.ts';

const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');

async function everythingOver(mode: string, path: string): Promise<Target> {
  const execArgv = ['--import', fixture('loopback-only.mjs')];
  const child = fork(EVERYTHING, [mode], { execArgv, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [port] = await once(child, 'message');
  return { kind: 'url', url: `http://127.0.0.1:${port}${path}`, headers: {} };
}

describe('the reference server', () => {
  it.each([
    ['stdio', async () => node([EVERYTHING, 'stdio'])],
    ['session', () => everythingOver('streamableHttp', '/mcp')],
    ['sse', () => everythingOver('sse', '/sse')],
  ])('is presented as a stateless server over %s', async (transport, start) => {
    const [bridge, target] = await Promise.all([testBridge(), start()]);
    const [ada, worker] = [bridge.client(target), bridge.client(target, { holder: null })];

    const watch = await worker.listen();
    expect(await ada.request('server/discover')).toMatchObject({
      supportedVersions: ['2026-07-28'],
      capabilities: { tools: { listChanged: true } },
      instructions: expect.any(String),
      ttlMs: 0,
      cacheScope: 'private',
      _meta: { [UPSTREAM_META]: { transport, protocolVersion: '2025-11-25' } },
    });
    await expect.poll(watch.changes).toBeGreaterThan(0);
    expect((await worker.request('tools/list')).tools).toContainEqual(expect.objectContaining({ name: 'echo' }));

    const messages = Array.from({ length: 20 }, (_, index) => `call ${index}`);
    const echoes = await Promise.all(messages.map((message) => ada.call('echo', { message })));
    expect(echoes).toMatchObject(messages.map((message) => ({ content: [{ text: `Echo: ${message}` }] })));

    const heard: RpcNotification[] = [];
    const options = { progress: true, onNotification: (each: RpcNotification) => heard.push(each) };
    await ada.call('trigger-long-running-operation', { duration: 0.1, steps: 2 }, options);
    expect(heard[0]).toMatchObject({ method: 'notifications/progress', params: { progress: 1, total: 2 } });
  });
});

describe('questions on a session', () => {
  it('each go to the call on whose stream they came', async () => {
    const [bridge, target] = await Promise.all([testBridge(), everythingOver('streamableHttp', '/mcp')]);
    const ada = bridge.client(target, {}, { sampling: {} });
    const name = 'trigger-sampling-request';
    const prompts = ['first', 'second', 'third'];

    const sample = async (prompt: string) => {
      const { inputRequests, requestState } = await ada.call(name, { prompt });
      expect(JSON.stringify(inputRequests)).toContain(prompt);
      const answer = { role: 'assistant', model: 'test', content: { type: 'text', text: prompt } };
      const inputResponses = { [Object.keys(asObject(inputRequests))[0]!]: answer };
      return JSON.stringify(await ada.request('tools/call', { name, requestState, inputResponses }));
    };
    expect(await Promise.all(prompts.map(sample))).toEqual(prompts.map((prompt) => expect.stringContaining(prompt)));
  });
});

describe('a stdio server on the 2.x SDK', () => {
  it.each([
    ['that is only modern', ['reject']],
    ['of both eras, even when it starts slowly', ['serve', '1100']],
  ])('is spoken to and listened to in 2026-07-28: one %s', async (_, args) => {
    const bridge = await testBridge();
    const worker = bridge.client(node([fixture('modern-server.mjs'), ...args]), { holder: null });
    const watch = await worker.listen();

    expect(await worker.request('server/discover')).toMatchObject({
      instructions: 'Grow it.',
      _meta: { [UPSTREAM_META]: { transport: 'stdio', protocolVersion: '2026-07-28' } },
    });
    expect(await worker.call('grow')).toMatchObject({ resultType: 'complete', content: [{ text: 'modern' }] });
    await expect.poll(watch.changes).toBe(1);
  });
});
