import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Agent, codeOf, freePort, Rest, ScriptedServer, SluiceProcess, Stack, tool, until } from '@sluice/testing';
import { afterAll, expect, it } from 'vitest';
import { runSluice, scratchFolder } from '../cli/run-sluice.ts';

const stack = new Stack();
afterAll(() => stack.stop());

// Made by `node scripts/bench.mjs make-stored-format`, and never made again: a later format gets a folder of its own.
const STORED = 'test/database/stored/0.1';

it('opens what release 0.1 stored: it migrates, serves and verifies', { timeout: 180_000 }, async () => {
  const known = JSON.parse(await readFile(`${STORED}/known.json`, 'utf8'));
  const folder = await scratchFolder(stack);
  const dataDir = join(folder, 'data');
  expect(await runSluice(['restore', `${STORED}/backup`, '--data-dir', dataDir])).toMatchObject({ code: 0 });
  const upstream = await stack
    .own(new ScriptedServer({ tools: [tool('echo'), tool('send')], port: known.upstreamPort }))
    .start();
  const sluice = await stack.own(new SluiceProcess(await freePort(), ['--data-dir', dataDir], {})).start();
  const admin = new Rest(`${sluice.url}/v1/tenants/acme`, known.adminKey);
  const agent = new Agent(`${sluice.url}/mcp/acme`, known.agentKey);

  const operator = admin.as((await readFile(join(dataDir, 'operator-token'), 'utf8')).trim());
  await operator.patch('', { suspended: false });

  expect(await admin.get('config')).toMatchObject(known.config);
  expect(await admin.get(`windows/${known.window.id}`)).toMatchObject(known.window);
  expect((await admin.all('audit')).slice(0, known.records.length)).toMatchObject(known.records);
  expect(codeOf(await agent.call('up__send'))).toBe('approval.pending');
  const result = await agent.call('up__fixed');
  expect(upstream.calls).toMatchObject([{ headers: { 'x-key': 'stored secret' }, params: { arguments: { n: 1 } } }]);

  await until('its record', async () => (await admin.all(`audit?id=${result._meta['sluice/admission']}`))[0]);
  await writeFile(join(folder, 'key'), known.publicKey);
  await writeFile(join(folder, 'log'), (await admin.send('GET', 'audit/export?checkpoints=true')).text);
  expect(await runSluice(['audit', 'verify', join(folder, 'log'), '--key', join(folder, 'key')])).toMatchObject({
    code: 0,
  });
});
