import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ERAS, tool, until, nodeCommand } from '@sluice/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { problemOf } from './problem.ts';

const SECRET = 'correct-horse-battery';
const CRASH = nodeCommand('-e', 'console.error(`Bad ${process.env.KEY} ${process.argv[1]}`)');

const stack = useSharedStack();

describe('a connection test', () => {
  it.each(ERAS)('lists a %s server, and leaves only a record', async (era) => {
    const [tenant, upstream] = await Promise.all([
      stack.tenant(),
      stack.upstream({ era, tools: [tool('delete_all'), {}] }),
    ]);

    expect(await tenant.admin.post('servers/up/test', { url: upstream.url })).toMatchObject({
      ok: true,
      transport: era === 'session' ? 'session' : 'stateless',
      tools: [{ tool: 'delete_all', description: 'The delete_all tool.', effect: 'destructive' }],
      warnings: [expect.any(String)],
    });
    expect(await tenant.admin.all('servers')).toEqual([]);
    const record = await until('a record', async () => (await tenant.records('kind=admin.server.test'))[0]);
    expect(record.target).toBe('servers/up');
  });

  it('sends stored secrets only to their own party, and never shows them', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({}, { headers: { 'X-Key': SECRET } });
    const other = await stack.upstream();
    for (const each of [upstream, other])
      each.scripts['tools/list'] = ({ headers }) => ({
        error: { code: 1, message: `Got ${String(headers['x-key'])}` },
      });

    expect((await tenant.admin.post('servers/up/test', { url: upstream.url })).failure.detail).toContain(
      'Got [secret]',
    );
    expect((await tenant.admin.post('servers/up/test', { url: other.url })).failure.detail).toContain('Got undefined');
  });

  it('runs a command for the operator only', async () => {
    const tenant = await stack.tenant();

    expect(problemOf(await tenant.admin.send('POST', 'servers/up/test', CRASH))).toBe('403 permission.denied command');
    expect(await tenant.operator.post('servers/up/test', CRASH)).toMatchObject({
      ok: false,
      failure: { reason: 'unreachable' },
    });
  });

  it('has stopped its command by the time it answers', async () => {
    const tenant = await stack.tenant();
    const folder = mkdtempSync(join(tmpdir(), 'sluice-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const script = `process.on('exit', () => require('fs').writeFileSync(process.env.MARK, '')); import(process.env.SERVER)`;
    const env = { MARK: join(folder, 'stopped'), SERVER: new URL('show-setup.mjs', import.meta.url).href };

    const answer = await tenant.operator.post('servers/up/test', {
      ...nodeCommand('-e', script),
      isolation: 'none',
      env,
    });
    expect(answer).toMatchObject({ ok: true, transport: 'stdio', tools: [{ tool: 'show' }] });
    expect(existsSync(env.MARK)).toBe(true);
  });
});

it("keeps a command's stderr after it has ended, without its secrets", async () => {
  const tenant = await stack.tenant();
  const template = {
    ...CRASH,
    args: [...CRASH.args, '{{word}}'],
    env: { KEY: SECRET },
    inputs: { word: {} },
  };
  await stack.operator.put(`templates/${tenant.name}`, template);
  await tenant.addServer('up', { template: tenant.name, values: { word: 'another-secret' } });

  expect(await tenant.admin.get('servers/up/stderr')).toEqual({
    text: 'Bad [secret] [secret]',
    writtenAt: expect.any(String),
  });
  await tenant.admin.delete('servers/up');
  await stack.operator.delete(`templates/${tenant.name}`);
});

it("warns of a template's unpinned package, without showing its command to a tenant", async () => {
  const tenant = await stack.tenant();
  const template = { command: '/missing/npx', args: ['-y', 'private-package'] };
  expect(await stack.operator.put(`templates/${tenant.name}`, template)).toMatchObject({
    warnings: [expect.stringContaining('private-package')],
  });
  expect(await tenant.admin.put('servers/up', { template: tenant.name })).toMatchObject({
    warnings: [expect.not.stringContaining('private-package')],
  });
  await tenant.admin.delete('servers/up');
  await stack.operator.delete(`templates/${tenant.name}`);
});

it('advises on a tool as it is after its override', async () => {
  const { tenant } = await stack.tenantWithServer({ tools: [tool('mail/find')] });
  expect(await tenant.admin.get('tools/up/mail%2Ffind')).toMatchObject({
    advice: [{ code: 'description.no_when' }],
    adviceCount: 1,
    override: null,
  });

  const spec = { description: 'Use this to find mail.' };
  const { headers } = await tenant.admin.send('PUT', 'servers/up/tools/mail%2Ffind', spec);
  expect(await tenant.admin.get('tools/up/mail%2Ffind')).toMatchObject({
    advice: [],
    override: { spec, etag: headers.get('etag') },
  });
  expect(problemOf(await tenant.admin.send('GET', 'tools/up/other'))).toBe('404 resource.not_found');
  expect(problemOf(await tenant.admin.send('GET', 'servers/up/stderr'))).toBe('404 resource.not_found');
});
