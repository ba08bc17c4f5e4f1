import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLIENT_KINDS, codeOf, ERAS, referenceServer, textOf } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

describe('through the gateway', () => {
  const stack = useSharedStack();
  let folder, tenant, agent;

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'sluice-files-'));
    tenant = await stack.tenant();
    await Promise.all([
      tenant.addServer('everything', referenceServer('everything', 'stdio')),
      tenant.addServer('memory', { ...referenceServer('memory'), env: { MEMORY_FILE_PATH: join(folder, 'memory') } }),
      tenant.addServer('files', { ...referenceServer('filesystem', folder), audited: true }),
      ...ERAS.map(async (era) => tenant.addServer(era, { url: (await stack.upstream({ era })).url })),
    ]);
    await tenant.admin.put('endpoints/all', { tools: ['*'], collapse: 'never' });
    agent = (await tenant.agent()).at(`${tenant.mcpUrl}/all`);
  });
  afterAll(() => rm(folder, { recursive: true }));

  describe.each(CLIENT_KINDS)('%s', (kind) => {
    async function connect() {
      const client = await agent.connect(kind);
      onTestFinished(() => client.close());
      return client;
    }

    it('lists and calls the reference servers', async () => {
      const client = await connect();
      const names = (await client.listTools()).tools.map(({ name }) => name);
      expect(names).toEqual(expect.arrayContaining(['everything__echo', 'memory__read_graph', 'files__write_file']));

      const path = join(folder, 'note.txt');
      await client.callTool({ name: 'files__write_file', arguments: { path, content: kind } });
      const read = await client.callTool({ name: 'files__read_text_file', arguments: { path } });
      expect(read.structuredContent).toEqual({ content: kind });

      await client.callTool({
        name: 'memory__create_entities',
        arguments: { entities: [{ name: kind, entityType: 'client', observations: [] }] },
      });
      expect(textOf(await client.callTool({ name: 'memory__read_graph', arguments: {} }))).toContain(kind);
    });

    it.each(ERAS)('calls a %s server, and the record says who did', async (era) => {
      const result = await (await connect()).callTool({ name: `${era}__echo`, arguments: { n: 1 } });

      expect(JSON.parse(textOf(result))).toEqual({ tool: 'echo', arguments: { n: 1 } });
      expect(await tenant.recordOf(result)).toMatchObject({
        kind: 'tool.call',
        actor: { name: agent.principal, credential: agent.keyId, client: 'test-client/1.0.0' },
        server: era,
        tool: 'echo',
        decision: 'admitted',
        outcome: 'ok',
      });
    });

    it('gets the progress of a long call', async () => {
      const client = await connect();
      const seen = [];
      const params = { name: 'everything__trigger-long-running-operation', arguments: { duration: 0.3, steps: 3 } };
      const options = { onprogress: ({ progress }) => seen.push(progress) };
      await (kind === 'sdk 1.x' ? client.callTool(params, undefined, options) : client.callTool(params, options));

      expect(seen.slice(0, 2)).toEqual([1, 2]);
    });

    it('is refused in band, and not by a protocol error', async () => {
      const client = await connect();
      await client.listTools();

      expect(codeOf(await client.callTool({ name: 'everything__ecko', arguments: {} }))).toBe('tool.unknown');
      expect(codeOf(await client.callTool({ name: 'files__read_text_file', arguments: {} }))).toBe('arguments.invalid');
    });
  });
});
