import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  Agent,
  freePort,
  HAS_SANDBOX,
  Rest,
  ScriptedServer,
  SluiceProcess,
  Stack,
  textOf,
  textReply,
  until,
} from '@sluice/testing';
import { afterAll, expect, it } from 'vitest';
import { runSluice, scratchFolder } from '../cli/run-sluice.ts';

const stack = new Stack();
afterAll(() => stack.stop());

// Release 0.1 made this, with `known.key` in a server's URL, a sink's, an embeddings service's, and the arguments of a
// command and of a template. Each command tells whether it got that key, and whether it can read `/etc/shells`.
const STORED = 'test/database/stored/0.1-addresses';

it("encrypts the keys in release 0.1's addresses, and confines its commands", { timeout: 180_000 }, async () => {
  const known = JSON.parse(await readFile(`${STORED}/known.json`, 'utf8'));
  const dataDir = join(await scratchFolder(stack), 'data');
  expect(await runSluice(['restore', `${STORED}/backup`, '--data-dir', dataDir])).toMatchObject({ code: 0 });
  const upstream = await stack.own(new ScriptedServer({ port: known.upstreamPort })).start();
  upstream.scripts['tools/call'] = ({ response }) => textReply(`key ${response.req.url.endsWith(known.key)}`);
  const sluice = await stack.own(new SluiceProcess(await freePort(), ['--data-dir', dataDir], {})).start();
  const operator = new Rest(`${sluice.url}/v1`, (await readFile(join(dataDir, 'operator-token'), 'utf8')).trim());
  await operator.patch('tenants/acme', { suspended: false });
  const { secret } = await operator.post('tenants/acme/principals/agent-1/keys', {});
  const agent = new Agent(`${sluice.url}/mcp/acme`, secret);
  const servers = await until('the listings', async () => {
    const listed = await operator.all('tenants/acme/servers');
    return listed.every(({ status }) => status !== 'indexing') && listed;
  });

  const shown = ['templates', 'tenants/acme/config', 'tenants/acme/sinks', 'tenants/acme/embeddings'].map(operator.get);
  expect(JSON.stringify([servers, await Promise.all(shown)])).not.toContain(known.key);
  expect(textOf(await agent.call('web__echo'))).toBe('key true');
  expect((await operator.get('templates/offline')).folders).toEqual([]);
  for (const { name, error } of servers.filter(({ url }) => !url)) {
    const said = error ?? textOf(await agent.call(`${name}__report`));
    expect(said).toContain(HAS_SANDBOX ? 'key true, shells false' : 'bubblewrap');
  }
});
