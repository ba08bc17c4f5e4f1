// Usage: node scripts/bench.mjs make-stored-format FOLDER. Fills an installation, and keeps its backup for the test that
// later releases open it. Its keys are made for this and protect nothing.
import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Window } from '@sluice/contracts';
import { freePort, Rest, SLUICE_BIN, SluiceProcess, Stack, tool } from '@sluice/testing';

/** The server's address is stored, so its port is below those that the system hands out. */
const UPSTREAM_PORT = 17_421;

const folder = process.argv[2]!;
const dataDir = await mkdtemp(join(tmpdir(), 'sluice-stored-'));
const stack = new Stack();
stack.own({ stop: () => rm(dataDir, { recursive: true }) });
try {
  const sluice = await stack.own(new SluiceProcess(await freePort(), ['--data-dir', dataDir], {})).start();
  stack.operator = new Rest(`${sluice.url}/v1`, (await readFile(join(dataDir, 'operator-token'), 'utf8')).trim());
  const upstream = await stack.upstream({ tools: [tool('echo'), tool('send')], port: UPSTREAM_PORT });
  const tenant = await stack.tenant('acme');
  await stack.tenant('other');
  const { admin } = tenant;
  await tenant.addServer('up', { url: upstream.url, headers: { 'x-key': 'stored secret' } });
  await admin.put('servers/up/variants/fixed', { tool: 'echo', frozen: { n: 1 } });
  await admin.put('servers/up/tools/echo', { effect: 'read' });
  await admin.put('endpoints/part', { tools: ['up/echo'] });
  await admin.put('sinks/siem', { type: 'webhook', url: upstream.url, paused: true });
  await admin.put('settings', { maskInResults: ['email'] });
  const grants = [{ tools: ['*'] }, { tools: ['up/send'], approval: true }];
  const agent = await tenant.agent({ grants, codeMode: true });
  await admin.post(`principals/${agent.principal}/clients`, { scopes: ['mcp:read'] });

  const { id } = (await admin.post('windows', { stage: 'request', maxTokens: 100, maxRetrievals: 5 })) as Window;
  await admin.post(`windows/${id}/admissions`, {
    candidates: [60, 70].map((tokens) => ({ label: `${tokens}`, tokens })),
  });
  for (const name of ['up__echo', 'up__send', 'up__none']) await agent.call(name);
  await tenant.recordOf(await agent.call('run_code', { code: 'await tools.up.echo()' }));

  const known = {
    upstreamPort: UPSTREAM_PORT,
    adminKey: admin.token,
    agentKey: agent.key,
    publicKey: (await admin.send('GET', 'audit/key')).text,
    config: (await admin.get('config')) as unknown,
    window: (await admin.get(`windows/${id}`)) as unknown,
    records: (await tenant.records()).map(({ seq, kind, hash }) => ({ seq, kind, hash })),
  };
  await mkdir(folder);
  await writeFile(join(folder, 'known.json'), `${JSON.stringify(known, undefined, 2)}\n`);
  execFileSync(process.execPath, [SLUICE_BIN, 'backup', join(folder, 'backup'), '--data-dir', dataDir], {
    env: { ...process.env, SLUICE_BACKUP_PASSPHRASE: 'stored format' },
  });
} finally {
  await stack.stop();
}
