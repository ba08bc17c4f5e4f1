import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { referenceServer } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();
const fileOf = (mcpServers) => JSON.stringify({ mcpServers });
const outcomes = ({ servers, skipped }) =>
  [...servers, ...skipped].map((each) => `${each.name} ${each.status ?? each.cause}`);

describe.concurrent('an import', () => {
  it('is previewed, asks for values, leaves commands to the operator, and changes nothing the second time', async () => {
    const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
    const file = fileOf({
      'Team Wiki': { url: upstream.url, headers: { 'X-Key': '${PATH}', 'X-Other': 'hush-1' } },
      memory: referenceServer('memory'),
      old: { url: upstream.url, disabled: true },
      odd: { url: 'hush-3' },
    });
    const bytes = Buffer.from(`\uFEFF${file}`, 'utf16le');
    const dry = await tenant.admin.send('POST', 'imports?dryRun=true', bytes, { 'content-type': 'text/plain' });
    expect(outcomes(dry.body)).toEqual(['team-wiki incomplete', 'memory refused', 'old disabled', 'odd invalid']);
    expect(dry.body).toMatchObject({
      placeholders: [{ name: 'PATH', servers: ['team-wiki'] }],
      warnings: [expect.stringContaining('permission.denied')],
    });
    const envelope = { file, values: { PATH: 'hush-2' } };
    expect((await tenant.operator.post('imports?dryRun=true', envelope)).servers).toHaveLength(2);
    expect((await tenant.admin.post('imports', file)).servers).toEqual([]);
    expect(await tenant.admin.all('servers')).toEqual([]);

    const real = await tenant.admin.post('imports', envelope);
    expect(outcomes(real)).toEqual(['team-wiki new', 'old disabled', 'memory refused', 'odd invalid']);
    await tenant.serverWhen('team-wiki', ({ status }) => status === 'ready');
    await (await tenant.agent()).call('team-wiki__echo');
    expect(upstream.calls).toMatchObject([{ headers: { 'x-key': 'hush-2', 'x-other': 'hush-1' } }]);

    await tenant.admin.put('servers/team-wiki', { url: upstream.url, timeoutMs: 1234 });
    expect(outcomes(await tenant.operator.post('imports', file))).toContain('memory new');
    const before = await tenant.admin.get('config');
    const again = await tenant.operator.post('imports', envelope);
    expect(again.servers.map(({ status }) => status)).toEqual(['unchanged', 'unchanged']);
    const moved = await tenant.admin.post('imports', fileOf({ 'team-wiki': { url: `${upstream.url}?v=2` } }));
    expect(outcomes(moved)).toEqual(['team-wiki conflict']);
    expect(await tenant.admin.get('config')).toEqual(before);
    expect(before.servers['team-wiki'].timeoutMs).toBe(1234);
    expect(JSON.stringify([dry.body, real, again, await tenant.admin.all('audit')])).not.toContain('hush');
  });

  it("stops at the tenant's cap, and refuses a file without servers", async () => {
    const [tenant, { url }] = await Promise.all([stack.tenant(), stack.upstream()]);
    await stack.operator.patch(`tenants/${tenant.name}`, { limits: { maxServers: 1 } });
    expect(outcomes(await tenant.admin.post('imports', fileOf({ a: { url }, b: { url } })))).toEqual([
      'a new',
      'b refused',
    ]);

    const bodies = ['{}', '{"a": ', { file: '{}', values: [] }];
    const answers = await Promise.all(bodies.map((body) => tenant.admin.send('POST', 'imports', body)));
    expect(answers.map(problemOf)).toEqual([
      '422 import.empty',
      '422 import.unreadable file',
      '400 request.invalid values',
    ]);
  });

  it('runs from the shell on a file of several megabytes, and exits as it went', async () => {
    const [tenant, { url }] = await Promise.all([stack.tenant(), stack.upstream()]);
    const mcpServers = { open: { url }, keyed: { url, headers: { 'X-Key': '${KEY}' } } };
    const file = JSON.stringify({ projects: { '/app': { history: 'x'.repeat(3_000_000), mcpServers } } });
    const sluice = async (input, ...flags) => {
      const env = { SLUICE_URL: stack.sluice.url, SLUICE_TOKEN: tenant.admin.token, KEY: 'hush' };
      const child = spawn(process.execPath, ['bin/sluice.js', 'import', '-', '--tenant', tenant.name, ...flags], {
        env,
      });
      child.stdin.end(input);
      const [[status], stdout, stderr] = await Promise.all([
        once(child, 'exit'),
        text(child.stdout),
        text(child.stderr),
      ]);
      return { status, stdout, stderr };
    };

    expect(await sluice(file, '--dry-run')).toMatchObject({ status: 2, stdout: expect.stringContaining('--set KEY=') });
    const { status, stdout } = await sluice(file, '--set', 'KEY=hush', '--json');
    expect([status, ...outcomes(JSON.parse(stdout))]).toEqual([0, 'open new', 'keyed new']);
    expect(await sluice('{"mcpServers": {}}')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no servers'),
    });
  });
});
