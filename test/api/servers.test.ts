import { fileURLToPath } from 'node:url';
import { codeOf, query, Rest, textOf, tool, until, nodeCommand } from '@sluice/testing';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { useStack } from '../use-stack.ts';
import { problemOf } from './problem.ts';

const SECRET = 'correct-horse-battery';
const SCRIPT = fileURLToPath(new URL('show-setup.mjs', import.meta.url));
const COMMAND = nodeCommand(SCRIPT);

const stack = useStack({ env: { SLUICE_LOG_LEVEL: 'debug' } });
const ready = (tenant, name) => tenant.serverWhen(name, ({ status }) => status === 'ready');
const setupOf = async (agent, server) => JSON.parse(textOf(await agent.call(`${server}__show`)));

describe('a secret', () => {
  const headers = { Authorization: `Bearer ${SECRET}` };

  it('is in no answer, record, log or table', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({}, { headers });
    upstream.scripts['tools/list'] = (request) => ({
      error: { code: -32000, message: `Bad ${request.headers.authorization}` },
    });
    const answers = [
      await stack.operator.put('templates/secret', { ...COMMAND, env: { A: SECRET, B: '{{b}}' }, inputs: { b: {} } }),
      await tenant.addServer('quoting', { url: upstream.url, headers }),
      await tenant.addServer('filled', { template: 'secret', values: { b: SECRET } }),
      await tenant.addServer('command', { ...COMMAND, env: { A: SECRET } }),
      await tenant.admin.send('PUT', 'servers/bad', { url: upstream.url, headers: { a: `${SECRET}\n` } }),
      await tenant.recordOf(await agent.call('up__echo', { password: SECRET })),
      ...(await Promise.all(['servers', 'keys', 'templates', 'audit'].map((path) => tenant.admin.all(path)))),
      ...(await Promise.all(['templates', 'audit'].map((path) => stack.operator.all(path)))),
    ];
    const tables = await query(
      stack.databaseUrl,
      `SELECT schemaname || '.' || tablename AS name FROM pg_tables WHERE schemaname !~ '^(pg_|information_)'`,
    );
    const rows = await query(
      stack.databaseUrl,
      tables.map(({ name }) => `SELECT t::text FROM ${name} t`).join(' UNION ALL '),
    );

    const everything = JSON.stringify([answers, rows, stack.sluice.output]);
    for (const secret of [SECRET, agent.key, tenant.admin.token, stack.operator.token]) {
      expect(everything.includes(secret), secret).toBe(false);
      expect(everything.includes(Buffer.from(secret).toString('hex')), secret).toBe(false);
    }
  });

  it('is kept by a PUT that omits it, and never follows to another origin', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({}, { headers, audited: true });
    await tenant.addServer('up', { url: `${upstream.url}/moved`, audited: true });
    await agent.call('up__echo');
    expect(upstream.calls[0].headers.authorization).toBe(headers.Authorization);

    const other = await stack.upstream({ tools: [tool('other')] });
    expect(await tenant.addServer('up', { url: other.url })).toMatchObject({ secretNames: [], audited: false });
    expect(codeOf(await agent.call('up__echo'))).toBe('tool.removed');
    await agent.call('up__other');
    expect(other.calls).toHaveLength(1);
    expect(other.received.filter((request) => request.headers.authorization)).toEqual([]);
  });

  it('never follows to another command', async () => {
    const tenant = await stack.tenant();
    await tenant.operator.put('servers/run', { ...COMMAND, env: { TOKEN: SECRET } });
    expect((await tenant.operator.put('servers/run', COMMAND)).secretNames).toEqual(['TOKEN']);
    expect((await tenant.operator.put('servers/run', { ...COMMAND, args: [SCRIPT, 'b'] })).secretNames).toEqual([]);
  });
});

describe('a server', () => {
  it("can't be Sluice itself or its database", async () => {
    const { admin } = await stack.tenant();
    const { port } = stack.sluice;
    for (const host of [
      `127.0.0.1:${port}`,
      `localhost:${port}`,
      `[::ffff:127.0.0.1]:${port}`,
      new URL(stack.databaseUrl).host,
    ]) {
      expect(problemOf(await admin.send('PUT', 'servers/own', { url: `http://${host}/` })), host).toBe(
        '422 egress.denied url',
      );
    }
  });

  it('is a command only by the operator, and audited only by a reviewer', async () => {
    const { tenant, upstream } = await stack.tenantWithServer();
    expect(problemOf(await tenant.admin.send('PUT', 'servers/run', COMMAND))).toBe('403 permission.denied command');
    const writer = tenant.admin.as((await tenant.agent({ permissions: ['servers:write'] })).key);
    const answer = await writer.send('PUT', 'servers/up', { url: upstream.url, audited: true });
    expect(problemOf(answer)).toBe('403 permission.denied audited');
  });

  it('is neither a command nor on loopback in an installation that is not local', async () => {
    const { tenant, upstream } = await stack.tenantWithServer();
    const replica = await stack.replica(['--only', 'api'], { SLUICE_PUBLIC_URL: 'https://sluice.example/base/' });
    onTestFinished(() => replica.stop());
    const rest = new Rest(`${replica.url}/v1`, stack.operator.token);
    const put = async (path, body) => problemOf(await rest.send('PUT', path, body));
    const server = `tenants/${tenant.name}/servers/new`;

    expect(await put('templates/new', COMMAND)).toBe('403 commands.disabled command');
    expect(await put(server, COMMAND)).toBe('403 commands.disabled command');
    expect(await put(server, { template: 'any' })).toBe('403 commands.disabled template');
    expect(await put(server, { url: upstream.url })).toBe('422 egress.denied url');
    expect((await rest.get(`tenants/${tenant.name}`)).mcpUrl).toBe(`https://sluice.example/base/mcp/${tenant.name}`);
  });
});

describe('a template', () => {
  const template = {
    ...COMMAND,
    args: [SCRIPT, '{{folder}}'],
    env: { SETUP: '{{mode}}' },
    inputs: { folder: {}, mode: { choices: ['fast', 'safe'], default: 'safe' } },
  };

  it('takes only its declared inputs, each as one whole value', async () => {
    const { admin } = await stack.tenant();
    await stack.operator.put('templates/strict', template);
    for (const [change, field] of [
      [{ args: ['--folder={{folder}}'] }, 'args.0'],
      [{ env: { A: '{{other}}' } }, 'env.A'],
      [{ command: '{{folder}}' }, 'command'],
    ]) {
      const answer = await stack.operator.send('PUT', 'templates/bad', { ...template, ...change });
      expect(problemOf(answer)).toBe(`400 request.invalid ${field}`);
    }
    for (const [spec, field] of [
      [{}, 'values.folder'],
      [{ values: { folder: '--help' } }, 'values.folder'],
      [{ values: { folder: 'a', mode: 'other' } }, 'values.mode'],
      [{ values: { folder: 'a', NODE_OPTIONS: 'b' } }, 'values.NODE_OPTIONS'],
      [{ values: { folder: 'a' }, env: { A: 'b' } }, 'env'],
    ]) {
      const answer = await admin.send('PUT', 'servers/bad', { template: 'strict', ...spec });
      expect(problemOf(answer)).toBe(`400 request.invalid ${field}`);
    }
    expect(JSON.stringify(await admin.all('templates'))).not.toContain(SCRIPT);
  });

  it('reaches its servers when it changes, unless one would not fit', async () => {
    const tenant = await stack.tenant();
    const agent = await tenant.agent();
    await stack.operator.put('templates/changing', template);
    await tenant.admin.put('servers/run', {
      template: 'changing',
      values: { folder: 'a b' },
      review: 'flagged',
      audited: true,
    });
    await ready(tenant, 'run');
    expect(await setupOf(agent, 'run')).toEqual({ args: ['a b'], setup: 'safe' });

    await stack.operator.put('templates/changing', { ...template, args: [...template.args, 'more'] });
    expect(await ready(tenant, 'run')).toMatchObject({ audited: false });
    expect(await setupOf(agent, 'run')).toEqual({ args: ['a b', 'more'], setup: 'safe' });

    expect(problemOf(await stack.operator.send('PUT', 'templates/changing', COMMAND))).toBe('409 template.in_use');
    expect(problemOf(await stack.operator.send('DELETE', 'templates/changing'))).toBe('409 template.in_use');
    await tenant.admin.delete('servers/run');
    await stack.operator.delete('templates/changing');
  });

  it('can change while one of its servers does', async () => {
    const tenant = await stack.tenant();
    await stack.operator.put('templates/raced', COMMAND);
    await tenant.addServer('run', { template: 'raced' });

    // Both writes queue behind this lock, so each has begun before the other ends.
    const holder = new pg.Client(stack.databaseUrl);
    await holder.connect();
    await holder.query(`BEGIN; SELECT FROM tenants WHERE id = '${tenant.id}' FOR UPDATE`);
    const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    const writes = [];
    for (const write of [
      () => tenant.admin.send('PUT', 'servers/run', { template: 'raced', description: 'New.' }),
      () => stack.operator.send('PUT', 'templates/raced', { ...COMMAND, env: { SETUP: 'new' } }),
    ]) {
      writes.push(write());
      await until('the write to wait', async () => (await query(stack.databaseUrl, waiting)).length >= writes.length);
    }
    await holder.end();
    expect((await Promise.all(writes)).map(problemOf)).toEqual(['200', '200']);
  });
});

describe('tools', () => {
  const tools = [tool('delete_file'), tool('get_file', { annotations: { readOnlyHint: true } }), tool('odd/name é')];

  it('are listed with their cost and effect, page by page', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    await tenant.addServer('up-2', { url: upstream.url });
    const listed = await tenant.admin.all('tools?server=up');
    expect(listed.map(({ effect }) => effect)).toEqual(['destructive', 'read', 'write']);
    expect(listed[1]).toMatchObject({ name: 'up__get_file', server: 'up', tool: 'get_file', status: 'approved' });
    expect(listed[1].tokens).toBeGreaterThan(10);

    const first = await tenant.admin.get('tools?limit=2');
    const rest = await tenant.admin.get(`tools?cursor=${first.nextCursor}`);
    expect([...first.items, ...rest.items]).toEqual([...listed, ...(await tenant.admin.all('tools?server=up-2'))]);
  });

  it('follow overrides and settings from the next call on', async () => {
    const long = `get_${'x'.repeat(30)}`;
    const { tenant, agent } = await stack.tenantWithServer({ tools: [...tools, tool(long)] });
    expect(codeOf(await agent.call('up__delete_file'))).toBe('tool.unknown');
    await tenant.admin.put('servers/up/tools/delete_file', { effect: 'write' });
    expect(codeOf(await agent.call('up__delete_file'))).toBeUndefined();
    await tenant.admin.put('servers/up/tools/get_file', { disabled: true });
    expect(codeOf(await agent.call('up__get_file'))).toBe('tool.unknown');

    await tenant.admin.put(`servers/up/tools/${encodeURIComponent('odd/name é')}`, { description: 'Ours.' });
    await tenant.admin.put('settings', { maxNameLength: 24 });
    const byTool = Object.fromEntries((await tenant.admin.all('tools')).map((each) => [each.tool, each]));
    expect(byTool).toMatchObject({ get_file: { status: 'disabled' }, 'odd/name é': { description: 'Ours.' } });
    expect(byTool[long].name.length).toBeLessThanOrEqual(24);
    expect(codeOf(await agent.call(byTool[long].name))).toBeUndefined();
    expect(await tenant.admin.put('settings', {})).toMatchObject({ maxNameLength: 50 });
  });

  it('keep their earlier definitions, which no other tenant can read', async () => {
    const { tenant, upstream } = await stack.tenantWithServer();
    upstream.tools = [tool('echo', { description: 'Changed.' })];
    expect((await tenant.admin.send('POST', 'servers/up/reindex')).status).toBe(202);
    const { id } = await until('the change', async () => (await tenant.admin.all('definitions?status=superseded'))[0]);

    expect((await tenant.admin.get(`definitions/${id}`)).body).toEqual(tool('echo'));
    expect(await tenant.admin.all('definitions?server=up&status=approved')).toHaveLength(1);
    expect(problemOf(await (await stack.tenant()).admin.send('GET', `definitions/${id}`))).toBe(
      '404 resource.not_found',
    );
  });
});
