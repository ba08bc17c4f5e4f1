import { LIMITS } from '@sluice/contracts';
import { query, until } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useStack } from '../use-stack.ts';
import { problemOf } from './problem.ts';

const stack = useStack();
let tenant, upstream;

beforeAll(async () => void ({ tenant, upstream } = await stack.tenantWithServer()));

/** Waits for the last of `kinds`; records are sealed in order, so any surplus one is there by then. */
async function expectRecords(rest, target, kinds) {
  const read = async () =>
    (await rest.all('audit?kind=admin.*')).filter((each) => each.target === target).map(({ kind }) => kind);
  await until('the records', async () => (await read()).includes(kinds.at(-1)));
  expect(await read()).toEqual(kinds);
}

describe.concurrent('a named thing', () => {
  const described = (spec) => (description) => ({ ...spec, description });

  it.each([
    ['role', 'roles/thing', described({ grants: [{ tools: ['up/*'] }] })],
    ['scope', 'scopes/files:read.all_1', described({ tools: ['*'] })],
    ['endpoint', 'endpoints/thing', described({ tools: ['*'] })],
    ['principal', 'principals/thing', (word) => ({ kind: 'user', roles: [], email: `${word}@example.com` })],
    ['server', 'servers/thing', (description) => ({ url: upstream.url, description })],
    ['override', 'servers/up/tools/echo', described({})],
    ['template', 'templates/thing', described({ command: 'unused' })],
  ])('%s is made, replaced and deleted, with one record for each change', async (noun, path, spec) => {
    const rest = noun === 'template' ? stack.operator : tenant.admin;
    const stale = '412 precondition.failed';
    expect(problemOf(await rest.send('PUT', path, spec('one'), { 'if-match': '*' }))).toBe(stale);
    const made = await rest.send('PUT', path, spec('one'));
    const first = { 'if-match': made.headers.get('etag') };
    const again = await rest.send('PUT', path, spec('one'));
    expect([made.status, again.status, again.headers.get('etag')]).toEqual([201, 200, first['if-match']]);
    expect(problemOf(await rest.send('PUT', path, spec('two'), { 'if-none-match': '*' }))).toBe(stale);

    const replaced = await rest.send('PUT', path, spec('two'), first);
    const read = await rest.send('GET', path);
    expect(read.body).toMatchObject(spec('two'));
    expect([replaced.status, replaced.headers.get('etag')]).toEqual([200, read.headers.get('etag')]);
    expect(problemOf(await rest.send('PUT', path, spec('three'), first))).toBe(stale);
    expect(problemOf(await rest.send('DELETE', path, undefined, first))).toBe(stale);

    expect((await rest.send('DELETE', path)).status).toBe(204);
    for (const method of ['GET', 'DELETE'])
      expect(problemOf(await rest.send(method, path))).toBe('404 resource.not_found');
    await expectRecords(
      rest,
      path,
      ['create', 'update', 'delete'].map((verb) => `admin.${noun}.${verb}`),
    );
  });
});

it('lets one of several racing writers win', async () => {
  const headers = { 'if-match': (await tenant.admin.send('PUT', 'roles/raced', {})).headers.get('etag') };
  const write = (description) => tenant.admin.send('PUT', 'roles/raced', { description }, headers);
  const answers = await Promise.all(['a', 'b', 'c', 'd'].map(write));
  expect(answers.map(({ status }) => status).toSorted()).toEqual([200, 412, 412, 412]);
});

it('pages without a gap or a repeat while the list changes', async () => {
  const { admin } = await stack.tenant();
  for (const name of ['a', 'a-b', 'a0', 'b']) await admin.put(`endpoints/${name}`, { tools: [] });
  const first = await admin.get('endpoints?limit=2');
  await admin.delete('endpoints/a');
  const second = await admin.get(`endpoints?limit=2&cursor=${first.nextCursor}`);
  expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(['a', 'a-b', 'a0', 'b']);
  expect(second.nextCursor).toBeNull();
});

describe('bad input', () => {
  it('is answered as an RFC 9457 problem', async () => {
    const { body } = await tenant.admin.send('PUT', 'roles/bad', { grant: [] });
    const prose = expect.any(String);
    expect(body).toEqual({
      type: 'urn:sluice:problem:request.invalid',
      title: prose,
      status: 400,
      code: 'request.invalid',
      detail: prose,
      errors: [{ field: 'grant', message: prose }],
    });
  });

  it.each([
    ['a nested unknown field', 'roles/bad', { grants: [{ tools: [], tool: 1 }] }, 'grants.0.tool'],
    ['a pattern with no server', 'roles/bad', { deny: ['echo'] }, 'deny.0'],
    ['a limit over a billion', 'roles/bad', { limits: { callsPerMinute: 1e9 + 1 } }, 'limits.callsPerMinute'],
    ['a number beyond doubles', 'roles/bad', '{"limits":{"callsPerMinute":1e999}}', 'limits.callsPerMinute'],
    ['a NUL', 'roles/bad', { description: 'a\0b' }, 'description'],
    ['half a surrogate pair', 'roles/bad', '{"description":"\\ud800"}', 'description'],
    ['an upper-case name', 'roles/Bad', {}, 'name'],
    ['a NUL in a name', 'servers/up/tools/a%00b', {}, 'tool'],
    ['no body', 'roles/bad', undefined, 'body'],
    ['an array', 'roles/bad', [], 'body'],
    ['two addresses', 'servers/bad', { template: 'a', command: 'b' }, 'command'],
    ['a URL that is not HTTP', 'servers/bad', { url: 'not a url' }, 'url'],
  ])('names the field: %s', async (_, path, body, field) => {
    expect(problemOf(await tenant.admin.send('PUT', path, body))).toBe(`400 request.invalid ${field}`);
  });

  it.each([
    ['roles?limit=1001', '400 request.invalid limit'],
    ['roles?limit=1&limit=2', '400 request.invalid limit'],
    ['roles?limt=1', '400 request.invalid limt'],
    ['roles?cursor=AA', '400 request.invalid cursor'],
    ['keys?cursor=YQ', '400 request.invalid cursor'],
    ['audit?after=1e30', '400 request.invalid after'],
    ['audit?kind=%00', '400 request.invalid kind'],
    ['audit?since=0000-06-01T00:00:00Z', '400 request.invalid since'],
    ['audit?since=2026-01-01T00:00:00-16:00', '400 request.invalid since'],
    ['usage?until=9999-12-31T23:59:59-01:00', '400 request.invalid until'],
    ['me/connect-links/a%00b', '400 request.invalid link'],
    ['keys/nonsense', '404 resource.not_found'],
    ['nonsense', '404 resource.not_found'],
    ['roles/%zz', '400 request.invalid'],
  ])('refuses GET %s', async (path, problem) => {
    expect(problemOf(await tenant.admin.send('GET', path))).toBe(problem);
  });

  it("answers what Node's parser refuses with a problem too", async () => {
    const answer = await tenant.admin.send('GET', 'roles', undefined, { 'x-long': 'a'.repeat(70_000) });
    expect(problemOf(answer)).toBe('431 request.headers_too_large');
  });

  it('exports control characters as escapes, which every YAML parser reads', async () => {
    const description = 'a\u009C\u2028b';
    await tenant.admin.put('roles/controls', { description });
    const { text } = await tenant.admin.send('GET', 'config?format=yaml');
    expect(text).toContain(String.raw`"a\u009c\u2028b"`);
    expect((await tenant.admin.put('config?dryRun=true', text)).changes).toEqual([]);
  });

  it('takes nothing from a field named __proto__', async () => {
    const role = await tenant.admin.put('roles/proto', '{"__proto__":{"permissions":["*"]}}');
    expect(role.permissions).toBeUndefined();
  });

  it('refuses a path that is too long', async () => {
    expect(problemOf(await tenant.admin.send('GET', `roles/${'a'.repeat(5000)}`))).toBe('400 request.invalid');
  });

  it.each([
    ['cut short', '{"description":', '400 request.invalid'],
    ['not UTF-8', Buffer.from('{"description":"\xff"}', 'latin1'), '400 request.invalid'],
    ['nested too deeply', '['.repeat(50_000) + ']'.repeat(50_000), '400 request.invalid'],
    ['too large', ' '.repeat(LIMITS.restRequestBytes + 1), '413 request.too_large'],
    ['led by a byte order mark', '\uFEFF{}', '201'],
  ])('copes with a body that is %s', async (_, body, answer) => {
    expect(problemOf(await tenant.admin.send('PUT', 'roles/odd', body))).toBe(answer);
  });

  it('refuses another content type', async () => {
    const answer = await tenant.admin.send('PUT', 'roles/bad', '{}', { 'content-type': 'text/plain' });
    expect(problemOf(answer)).toBe('415 request.unsupported_type');
  });

  it.each(['{"key": hunter2}', 'hunter2', '{"key":"hunter2",}'])('never quotes the malformed body %s', async (body) => {
    expect((await tenant.admin.send('PUT', 'roles/bad', body)).text).not.toContain('hunter2');
  });

  it.each([
    ['PUT', 'principals/bad', { kind: 'user', roles: ['none'] }, 'roles'],
    ['POST', 'principals/tenant-admin/keys', { scopes: ['none'] }, 'scopes'],
    ['POST', 'principals/tenant-admin/keys', { endpoint: 'none' }, 'endpoint'],
    ['PUT', 'servers/bad', { template: 'none' }, 'template'],
  ])('refuses %s %s that refers to nothing', async (method, path, body, field) => {
    expect(problemOf(await tenant.admin.send(method, path, body))).toBe(`422 reference.unknown ${field}`);
  });
});

describe('a tenant', () => {
  it('is made once, however many ask', async () => {
    const answers = await Promise.all([1, 2, 3].map(() => stack.operator.send('POST', 'tenants', { name: 'acme' })));
    expect(answers.map(problemOf).toSorted()).toEqual(['201', '409 tenant.exists name', '409 tenant.exists name']);
    expect(answers.find(({ status }) => status === 201).body.mcpUrl).toBe(`${stack.sluice.url}/mcp/acme`);
    expect((await stack.operator.all('tenants')).map(({ name }) => name)).toContain('acme');
    expect(problemOf(await stack.operator.send('DELETE', 'tenants/_operator'))).toBe('404 resource.not_found');
  });

  it('is suspended, limited and resumed by the operator alone', async () => {
    const { tenant: own, upstream: server, agent } = await stack.tenantWithServer();
    expect(problemOf(await own.admin.send('PATCH', '', { limits: {} }))).toBe('403 permission.denied limits');
    expect(problemOf(await own.admin.send('PATCH', '', { suspended: true }))).toBe('403 permission.denied suspended');
    expect(await own.admin.patch('', { title: 'New' })).toMatchObject({ title: 'New' });
    await agent.call('up__echo');

    await own.operator.patch('', { suspended: true });
    expect(problemOf(await own.admin.send('GET', 'roles'))).toBe('403 tenant.suspended');
    expect((await agent.request('tools/call', { name: 'up__echo' })).status).toBe(403);
    expect(server.calls).toHaveLength(1);

    await own.operator.patch('', { suspended: false });
    expect((await agent.call('up__echo')).isError).toBeFalsy();
  });

  it('is purged with every row, and leaves nothing to the next of its name', async () => {
    const { tenant: gone, agent } = await stack.tenantWithServer();
    await gone.recordOf(await agent.call('up__echo'));
    await stack.operator.delete(`tenants/${gone.name}?purge=true`);

    const tables = await query(
      stack.databaseUrl,
      `SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'`,
    );
    const rows = tables.map(({ table_name: name }) => `SELECT '${name}' FROM ${name} WHERE tenant_id = $1`);
    expect(await query(stack.databaseUrl, rows.join(' UNION '), [gone.id])).toEqual([]);
    await expectRecords(stack.operator, `tenants/${gone.name}`, [
      'admin.tenant.create',
      'admin.tenant.delete',
      'admin.tenant.purge',
    ]);

    const next = await stack.tenant(gone.name);
    expect(await next.admin.all('tools')).toEqual([]);
    expect(problemOf(await gone.admin.send('GET', 'roles'))).toBe('401 auth.invalid');
    expect((await agent.request('tools/call', { name: 'up__echo' })).status).toBe(401);
  });
});
