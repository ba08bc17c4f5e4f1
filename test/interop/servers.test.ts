import { MODERN_VERSION, NEWEST_LEGACY_VERSION } from '@sluice/protocol';
import { freePort, HAS_SANDBOX, textOf } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { startProgram } from './harness/index.ts';
import { goServer, javaServer, pythonServer } from './programs/mcp-servers.ts';

const [MODERN, LEGACY] = [MODERN_VERSION, NEWEST_LEGACY_VERSION];
const PATHS = { stateful: 'stateful/mcp', stateless: 'stateless/mcp', sse: 'sse/sse', modern: 'modern/mcp' };
const OF_BOTH_ERAS = {
  stdio: ['stdio', MODERN],
  stateful: ['stateless', MODERN],
  stateless: ['stateless', MODERN],
  sse: ['sse', LEGACY],
};
const OF_THE_OLDER_ERA = {
  stdio: ['stdio', LEGACY],
  stateful: ['session', LEGACY],
  stateless: ['stateless', LEGACY],
  sse: ['sse', LEGACY],
};

/** For each way to serve, the transport and the revision that Sluice is to find. */
const PROGRAMS = [
  ['Python SDK 2', () => pythonServer('sdk2'), OF_BOTH_ERAS],
  ['Python SDK 1', () => pythonServer('sdk1'), OF_THE_OLDER_ERA],
  ['FastMCP', () => pythonServer('fastmcp'), OF_BOTH_ERAS],
  ['Go SDK', goServer, { ...OF_BOTH_ERAS, stateful: ['session', LEGACY] }],
  ['Java SDK', javaServer, { ...OF_THE_OLDER_ERA, sse: ['sse', '2024-11-05'], modern: ['stateless', MODERN] }],
];

/** A case that a program has no means for is not counted as skipped. */
const onlyIf = (applies) => (applies ? [[]] : []);

const stack = useSharedStack();

describe.each(PROGRAMS)('%s', (name, installed, ways) => {
  let command, port, program;

  async function start() {
    program = await startProgram(stack, [command.command, ...command.args, String(port)], { env: command.env });
    await program.listening(port);
  }

  async function register(way) {
    const tenant = await stack.tenant();
    const onStdio = { ...command, ...(!HAS_SANDBOX && { isolation: 'none' }) };
    await tenant.operator.put(
      'servers/up',
      way === 'stdio' ? onStdio : { url: `http://127.0.0.1:${port}/${PATHS[way]}` },
    );
    const agent = await tenant.agent({ grants: [{ tools: ['*'] }], resources: ['*'], prompts: ['*'] });
    return { tenant, agent, server: await tenant.serverWhen('up', ({ status }) => status !== 'indexing') };
  }

  beforeAll(async () => {
    [command, port] = [await installed(), await freePort()];
    await start();
    return () => program.stop();
  });

  describe.each(Object.keys(ways))('%s', (way) => {
    let server, agent, client;

    beforeAll(async () => {
      const made = await register(way);
      [server, agent, client] = [made.server, made.agent, await made.agent.connect('client 2.x, modern')];
      return async () => {
        await client.close();
        await made.tenant.operator.send('DELETE', 'servers/up');
      };
    });

    it('is found and listed with default settings', async () => {
      const [transport, protocolVersion] = ways[way];
      expect(server.error).toBeUndefined();
      expect(server).toMatchObject({ status: 'ready', transport, protocolVersion, warnings: [] });
      const names = (await client.listTools()).tools.map((tool) => tool.name);
      expect(names).toEqual(expect.arrayContaining(['up__add', 'up__count', 'up__fail']));
    });

    it('answers with structured content, and with a tool’s error', async () => {
      const added = await client.callTool({ name: 'up__add', arguments: { a: 2, b: 3 } });
      expect(added.structuredContent).toEqual({ sum: 5 });
      const failed = await client.callTool({ name: 'up__fail' });
      expect([failed.isError, textOf(failed)]).toEqual([true, expect.stringContaining('Out of paper')]);
    });

    // The Java SDK gives a stateless tool of the older API no way to send a notification.
    it.each(onlyIf(name !== 'Java SDK' || way !== 'stateless'))('reports progress', async () => {
      const { text, body } = await agent.request('tools/call', {
        name: 'up__count',
        _meta: { progressToken: 'mine' },
      });
      const [report] = text.split('\n').filter((line) => line.startsWith('data: '));
      expect(JSON.parse(report.slice(6)).params).toMatchObject({ progressToken: 'mine', progress: 1, total: 2 });
      expect(textOf(body.result)).toBe('Counted');
    });

    it.each(onlyIf(way !== 'modern'))('serves a resource and a prompt', async () => {
      const [{ uri }] = (await client.listResources()).resources;
      expect((await client.readResource({ uri })).contents).toMatchObject([{ text: 'Grüße' }]);
      const { messages } = await client.getPrompt({ name: 'up__greet', arguments: { name: 'Ada' } });
      expect(messages).toMatchObject([{ role: 'user', content: { text: 'Greet Ada' } }]);
    });
  });

  it.each(onlyIf(ways.stateful[0] === 'session'))(
    'answers the first call after a restart, which loses its session',
    async () => {
      const { agent } = await register('stateful');
      await agent.call('up__add', { a: 1, b: 1 });
      await program.stop();
      await start();
      expect(await agent.call('up__add', { a: 2, b: 3 })).toMatchObject({ structuredContent: { sum: 5 } });
    },
  );
});
