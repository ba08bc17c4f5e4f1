import { rmSync, writeFileSync } from 'node:fs';
import { LIMITS } from '@sluice/contracts';
import { BRIDGE_FAILURE, RELEASE_METHOD } from '@sluice/mcp-client';
import { ExactNumber, type JsonObject } from '@sluice/protocol';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { isRunning, node, scratchFile, scripted, startsFile, testBridge, untilEnded } from './test-bridge.ts';

describe('a call to a command', () => {
  it('passes unchanged both ways, but for what belongs to a hop', async () => {
    const ada = (await testBridge()).client(scripted());
    const params = {
      name: 'mirror',
      arguments: { order: new ExactNumber('9007199254740993'), text: 'a\0\n😀' },
      unknownField: [new ExactNumber('1.0')],
      _meta: { traceparent: '00-1-2-01' },
    };
    const { value } = await ada.request('tools/call', params);
    expect((value as JsonObject).params).toEqual(params);
  });

  it('gets its progress, and is cancelled on the server when its caller leaves', async () => {
    const ada = (await testBridge()).client(scripted());
    const held = await ada.hold();
    const seen = async () => (await ada.call('seen')).seen as JsonObject[];
    const { id } = (await seen()).find(({ method }) => method === 'tools/call')!;

    held.cancel();
    await expect
      .poll(seen)
      .toContainEqual({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
  });

  it('has the server’s pings answered and its other questions declined', async () => {
    const ada = (await testBridge()).client(scripted());
    await ada.call('ask');
    expect((await ada.call('seen')).seen).toEqual(
      expect.arrayContaining([
        { jsonrpc: '2.0', id: 'ping', result: {} },
        { jsonrpc: '2.0', id: 'roots', error: expect.objectContaining({ code: -32601 }) },
      ]),
    );
  });

  it('gets the server’s error, which cannot pass for the bridge’s', async () => {
    const ada = (await testBridge()).client(scripted());
    const error = { code: -32602, message: 'No.', data: { mayHaveRun: false } };
    await expect(ada.call('refuse', error)).rejects.toMatchObject(error);
    await expect(ada.call('refuse', { ...error, code: BRIDGE_FAILURE })).rejects.toMatchObject({ code: -32603 });
  });

  it('may have a result of 32 MB, and fails alone if that is too long or too deep', async () => {
    const ada = (await testBridge()).client(scripted());
    const bystander = await ada.hold();
    expect((await ada.call('long', { bytes: 32 * 2 ** 20 })).value).toHaveLength(32 * 2 ** 20);
    const tooLarge = { reason: 'too-large', mayHaveRun: true };
    await expect(ada.call('long', { bytes: LIMITS.resultBytes })).rejects.toMatchObject(tooLarge);
    await expect(ada.call('deep')).rejects.toMatchObject(tooLarge);
    expect(await ada.call('finish')).toEqual(await bystander.outcome);
  });
});

describe('starting a command', () => {
  it('gives it a clean environment and no shell', async () => {
    vi.stubEnv('SLUICE_BRIDGE_KEY', 'not for servers');
    onTestFinished(() => void vi.unstubAllEnvs());
    const target = scripted('refuse', { OWN: 'value' });
    const ada = (await testBridge()).client({ ...target, args: [...target.args, '$HOME *'] });

    const { env, args } = await ada.call('surroundings');
    expect(args).toEqual(['$HOME *']);
    expect(env).toMatchObject({ OWN: 'value', PATH: process.env.PATH });
    expect(Object.keys(env as object).filter((name) => /^(SLUICE|VITEST|NODE(?!_EXTRA_CA_CERTS))/.test(name))).toEqual(
      [],
    );
  });

  it.each([
    ['ignore', 1],
    ['exit', 2],
  ] as const)(
    'finds a legacy server that would %s on the probe, and probes it only once',
    async (onProbe, processes) => {
      const starts = startsFile();
      const bridge = await testBridge();
      const target = scripted(onProbe, starts.env);
      await bridge.client(target).pid();
      expect(starts.pids()).toHaveLength(processes);
      expect(await bridge.client(target, { holder: 'bob' }).call('seen')).toHaveProperty('seen.0.method', 'initialize');
    },
  );

  it('says that a program is missing', async () => {
    const ada = (await testBridge()).client({ ...node([]), command: scratchFile() });
    const message = expect.stringContaining('was not found');
    await expect(ada.pid()).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: false, message });
  });

  it('reports a failure with the end of stderr and no secret, backs off, and recovers', async () => {
    const [starts, broken] = [startsFile(), scratchFile()];
    writeFileSync(broken, '');
    const bridge = await testBridge();
    const ada = bridge.client(scripted('refuse', { ...starts.env, BROKEN_FILE: broken, API_TOKEN: 'hunter2hunter2' }));
    const message = expect.stringMatching(/^.*exited with code 3[^]{0,2000}The token \[secret\] was refused/);

    await expect(ada.pid()).rejects.toMatchObject({ mayHaveRun: false, message });
    const attempts = starts.pids();
    await expect(ada.pid()).rejects.toMatchObject({ mayHaveRun: false, message });
    expect(starts.pids()).toEqual(attempts);
    expect(JSON.stringify(bridge.logged)).not.toContain('hunter2');

    rmSync(broken);
    await vi.waitFor(ada.pid, { timeout: 20_000 });
  });
});

describe('a command that crashes', () => {
  it('is never sent the call again, and is back for the very next one', async () => {
    const starts = startsFile();
    const ada = (await testBridge()).client(scripted('refuse', starts.env));
    for (const round of [1, 2, 3]) {
      await ada.pid();
      await expect(ada.call('crash')).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: true });
      expect(starts.pids()).toHaveLength(round);
    }
  });

  it('is backed off if it keeps crashing, for that caller alone', async () => {
    const bridge = await testBridge();
    const ada = bridge.client(scripted());
    await expect(ada.call('crash')).rejects.toMatchObject({ mayHaveRun: true });
    await expect(ada.call('crash')).rejects.toMatchObject({ mayHaveRun: true });
    await expect(ada.pid()).rejects.toMatchObject({ mayHaveRun: false });
    await bridge.client(scripted(), { holder: 'bob' }).pid();
  });

  it('leaves a call that it cannot have read to a new process', async () => {
    const ada = (await testBridge()).client(scripted());
    const { pid } = await ada.call('deafen');
    expect(await ada.pid()).not.toBe(pid);
  });

  it('leaves no child behind', async () => {
    const ada = (await testBridge()).client(scripted());
    const { child } = await ada.call('entrench');
    await expect(ada.call('crash')).rejects.toThrow('exited with code 3');
    await untilEnded(child);
  });
});

describe('stopping a command', () => {
  it('ends its whole tree by force when the bridge closes, and tells the calls in flight', async () => {
    const bridge = await testBridge();
    const ada = bridge.client(scripted());
    const { pid, child } = await ada.call('entrench');
    const held = await ada.hold();

    await bridge.close();
    expect([pid, child].filter(isRunning)).toEqual([]);
    await expect(held.outcome).rejects.toMatchObject({ mayHaveRun: true, message: 'The bridge is shutting down.' });
  });

  it('does not wait for a start that hangs', async () => {
    const starts = startsFile();
    const ada = (await testBridge()).client(scripted('mute', starts.env));
    const waiting = ada.pid().catch((failure: unknown) => failure);
    await expect.poll(starts.pids).toHaveLength(1);

    await ada.request(RELEASE_METHOD);
    expect(await waiting).toMatchObject({ mayHaveRun: false });
    expect(starts.pids().filter(isRunning)).toEqual([]);
  });
});
