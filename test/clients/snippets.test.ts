import { chmod } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { textOf, tool } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { CLIENTS } from '../../apps/console/src/connect/clients.ts';
import { useSharedStack } from '../use-stack.ts';
import { converse, DRIVERS, homeFor } from './harness/index.ts';
import { Person } from './harness/person.ts';
import { follow, ON_THE_PAGE, runAsShown, stepOf } from './harness/snippets.ts';

const stack = useSharedStack();
const TOOLS = [tool('read_page', { annotations: { readOnlyHint: true } }), tool('write_page')];

describe.each(Object.entries(ON_THE_PAGE).map(([id, client]) => [DRIVERS[id].name, DRIVERS[id], client] as const))(
  '%s',
  (_name, driver, client) => {
    it("writes unattended, by the Connect page's steps for a key", async () => {
      const { agent, upstream } = await stack.tenantWithServer({ tools: TOOLS });
      const home = await homeFor(stack, driver);
      await follow(stepOf(client, 'add', { url: agent.url, key: agent.key, unattended: true }), home);
      const chat = await converse(stack, runAsShown(client, driver), home);

      expect((await chat.call('up__write_page')).text).toContain('arguments');
      expect([await chat.end(), upstream.calls.length]).toEqual([0, 1]);
    });
  },
);

describe('The Connect page', () => {
  it('calls a snippet tested only if it is run here', () => {
    const tested = Object.keys(CLIENTS).filter((name) => CLIENTS[name].tested);
    expect(tested).toEqual([...Object.values(ON_THE_PAGE), 'stdio', 'curl']);
  });

  it('has a snippet for curl that runs', async () => {
    const { agent } = await stack.tenantWithServer();
    const output = await follow(stepOf('curl', 'run', { url: agent.url, key: agent.key }), await homeFor(stack));
    expect(JSON.parse(output).result.structuredContent.servers).toMatchObject([{ name: 'up' }]);
  });

  it.each(['a key', 'a sign-in'])('has a snippet for sluice connect that runs with %s', async (way) => {
    const { tenant, agent } = await stack.tenantWithServer({ tools: TOOLS });
    const home = await homeFor(stack);
    const person = await new Person(home, tenant, agent.key).start();
    await home.write('bin/sluice', `#!/bin/sh\nexec '${process.execPath}' '${resolve('bin/sluice.js')}' "$@"\n`);
    await chmod(join(home.path, 'bin/sluice'), 0o700);
    const { code } = stepOf('stdio', 'add', { url: agent.url, key: way === 'a key' ? agent.key : undefined });
    const { sluice } = JSON.parse(code).mcpServers;

    const client = new Client({ name: 'desktop', version: '1' });
    stack.own({ stop: () => client.close() });
    const transport = new StdioClientTransport({ ...sluice, env: { ...home.env, ...sluice.env }, stderr: 'ignore' });
    const result = await person.attend(
      client.connect(transport).then(() => client.callTool({ name: 'up__read_page' })),
    );
    expect([textOf(result), person.allowed.length]).toEqual([
      expect.stringContaining('arguments'),
      way === 'a key' ? 0 : 1,
    ]);
  });
});
