import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLIENT_KINDS, codeOf, referenceServer, textOf, tool, until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useStack } from '../use-stack.ts';

// With events off, nothing but the conditional audit write tells a gateway that its snapshot is stale.
const stack = useStack({ env: { SLUICE_EVENTS: 'off' } });

const connectedNames = async (client) =>
  (await client.listTools()).tools.map(({ name }) => name).filter((name) => !name.startsWith('sluice_'));

describe('two tenants with a server of the same name', () => {
  let root, acme, globex;

  async function tenantWithFiles(name) {
    const folder = await mkdtemp(join(root, name));
    await writeFile(join(folder, 'owner.txt'), name);
    const { tenant, agent } = await stack.tenantWithServer({ tools: [tool(`only_${name}`)] });
    await tenant.addServer('files', referenceServer('filesystem', folder));
    return { name, tenant, agent, path: join(folder, 'owner.txt') };
  }

  beforeAll(async () => {
    root = await mkdtemp(join(tmpdir(), 'sluice-tenants-'));
    [acme, globex] = await Promise.all(['acme', 'globex'].map(tenantWithFiles));
  });
  afterAll(() => rm(root, { recursive: true }));

  it.concurrent.each(CLIENT_KINDS)("never see each other's tools, results or records: %s", async (kind) => {
    for (const [own, other] of [
      [acme, globex],
      [globex, acme],
    ]) {
      const client = await stack.client(own.agent, kind);
      const read = (path) => client.callTool({ name: 'files__read_text_file', arguments: { path } });

      expect((await connectedNames(client)).filter((name) => name.startsWith('up__'))).toEqual([
        `up__only_${own.name}`,
      ]);
      expect(codeOf(await client.callTool({ name: `up__only_${other.name}`, arguments: {} }))).toBe('tool.unknown');
      expect((await read(other.path)).isError).toBe(true);

      const result = await read(own.path);
      expect(textOf(result)).toBe(own.name);
      const { id, tenantId } = await own.tenant.recordOf(result);
      expect(tenantId).toBe(own.tenant.id);
      expect(await other.tenant.records(`id=${id}`)).toEqual([]);
    }
  });

  it("can't use a key at the other's URL, nor tell that URL from one that doesn't exist", async () => {
    const other = await acme.agent.at(globex.tenant.mcpUrl).request('tools/list');
    const absent = await acme.agent.at(`${stack.sluice.url}/mcp/nobody`).request('tools/list');

    expect(other.status).toBe(401);
    expect(other.text).toBe(absent.text);
  });

  it.concurrent.each(CLIENT_KINDS)(
    'two roles get different lists, and a hidden tool is not called: %s',
    async (kind) => {
      const { tenant, path } = acme;
      const reader = await stack.client(
        await tenant.agent({ grants: [{ tools: ['files/*'], effects: ['read'] }] }),
        kind,
      );
      const writer = await stack.client(await tenant.agent({ grants: [{ tools: ['files/write_file'] }] }), kind);

      expect(await connectedNames(writer)).toEqual(['files__write_file']);
      expect(await connectedNames(reader)).toContain('files__read_text_file');
      expect(await connectedNames(reader)).not.toContain('files__write_file');

      const refused = await reader.callTool({ name: 'files__write_file', arguments: { path, content: 'changed' } });
      expect(codeOf(refused)).toBe('tool.unknown');
      expect(textOf(await reader.callTool({ name: 'files__read_text_file', arguments: { path } }))).toBe('acme');
      expect(await tenant.recordOf(refused)).toMatchObject({
        decision: 'refused',
        code: 'tool.unknown',
        outcome: null,
      });
    },
  );
});

describe.concurrent('what a caller may use', () => {
  const NAMES = ['delete_item', 'get_item', 'put_item'];
  const tools = NAMES.map((name) => tool(name, { annotations: { readOnlyHint: name === 'get_item' } }));

  /** The list and the calls must agree, and only the calls that were allowed may reach the server. */
  async function expectExactly(allowed, { agent, upstream }, prefix = 'up__') {
    expect(await agent.names()).toEqual(allowed.map((name) => prefix + name));
    const before = upstream.calls.length;
    for (const name of NAMES) {
      expect(codeOf(await agent.call(prefix + name))).toBe(allowed.includes(name) ? undefined : 'tool.unknown');
    }
    expect(upstream.calls.slice(before).map(({ params }) => params.name)).toEqual(allowed);
  }

  it.each([
    ['nothing without a grant', {}, []],
    ['no destructive tool by a wildcard', { grants: [{ tools: ['*'] }] }, ['get_item', 'put_item']],
    ['a destructive tool by its name', { grants: [{ tools: ['up/delete_item'] }] }, ['delete_item']],
    ['a destructive tool by its effect', { grants: [{ tools: ['*'], effects: ['destructive'] }] }, ['delete_item']],
    ['nothing that a grant excepts', { grants: [{ tools: ['*'], except: ['*/put_*'] }] }, ['get_item']],
    ['nothing denied, even by name', { grants: [{ tools: ['*', 'up/put_item'] }], deny: ['up/put_*'] }, ['get_item']],
  ])('is %s', async (_, role, allowed) => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    await expectExactly(allowed, { agent: await tenant.agent(role), upstream });
  });

  it('includes destructive tools of an audited server', async () => {
    await expectExactly(NAMES, await stack.tenantWithServer({ tools }, { audited: true }));
  });

  it('is narrowed by a scope, and never widened', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    await tenant.admin.put('scopes/some', { tools: ['up/get_item', 'up/delete_item'] });
    await expectExactly(['get_item'], { agent: await tenant.agent(undefined, { scopes: ['some'] }), upstream });
  });

  it("is narrowed by an endpoint, which may show the servers' own names", async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({ tools });
    await tenant.admin.put('endpoints/plain', { tools: ['up/put_item', 'up/delete_item'], prefix: false });
    const plain = agent.at(`${tenant.mcpUrl}/plain`);

    await expectExactly(['put_item'], { agent: plain, upstream }, '');
    expect(codeOf(await plain.call('up__put_item'))).toBe('tool.unknown');
    expect((await agent.at(`${tenant.mcpUrl}/absent`).request('tools/list')).status).toBe(404);
  });

  it('is only its endpoint, for a key that was made for one', async () => {
    const { tenant } = await stack.tenantWithServer({ tools });
    await tenant.admin.put('endpoints/one', { tools: ['up/get_item'] });
    const agent = await tenant.agent(undefined, { endpoint: 'one' });

    expect((await agent.request('tools/list')).status).toBe(401);
    expect(await agent.at(`${tenant.mcpUrl}/one`).names()).toEqual(['up__get_item']);
  });

  it('leaves no trace of a hidden tool in a refusal, even once it is removed', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    const agent = await tenant.agent({ grants: [{ tools: ['up/get_item'] }] });
    const hidden = textOf(await agent.call('up__put_item'));

    upstream.publish([tools[1]]);
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === 1);
    expect(textOf(await agent.call('up__put_item'))).toBe(hidden);
    expect(textOf(await agent.call('up__put_itme'))).not.toContain('put_item');
  });
});

describe.concurrent('on a second replica that hears no events', () => {
  let replica;
  beforeAll(async () => void (replica = await stack.replica(['--only', 'gateway,bridge'])));

  async function warmedUp(spec) {
    const made = await stack.tenantWithServer(undefined, spec);
    const agent = made.agent.at(`${replica.url}/mcp/${made.tenant.name}`);
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
    return { ...made, agent };
  }

  it.each(CLIENT_KINDS)("a revoked key's next call never reaches the server: %s", async (kind) => {
    const { tenant, upstream, agent } = await warmedUp();
    const client = await stack.client(agent, kind);
    await client.callTool({ name: 'up__echo', arguments: {} });

    await tenant.admin.delete(`keys/${agent.keyId}`);
    await expect(client.callTool({ name: 'up__echo', arguments: {} })).rejects.toBeInstanceOf(Error);
    expect(upstream.calls).toHaveLength(2);
    await until('the refusal on record', async () => (await tenant.records('kind=auth.failure')).length);
  });

  it.each([
    [
      'a disabled principal',
      401,
      ({ admin }, name) => admin.put(`principals/${name}`, { kind: 'agent', roles: [name], disabled: true }),
    ],
    ['a suspended tenant', 403, ({ operator }) => operator.patch('', { suspended: true })],
    ['a deleted tenant', 401, ({ operator }) => operator.delete('')],
    ['an emptied role', 200, ({ admin }, name) => admin.put(`roles/${name}`, {})],
    ['a disabled tool', 200, ({ admin }) => admin.put('servers/up/tools/echo', { disabled: true })],
    ['a deleted server', 200, ({ admin }) => admin.delete('servers/up')],
  ])('%s stops the next call', async (_, status, change) => {
    const { tenant, upstream, agent } = await warmedUp();
    await change(tenant, agent.principal);

    expect((await agent.request('tools/call', { name: 'up__echo' })).status).toBe(status);
    expect(upstream.calls).toHaveLength(1);
  });

  it('a new key and a new grant work at once', async () => {
    const { tenant, agent } = await warmedUp();
    const newcomer = (await tenant.agent({})).at(agent.url);
    expect(codeOf(await newcomer.call('up__echo'))).toBe('tool.unknown');

    await tenant.admin.put(`roles/${newcomer.principal}`, { grants: [{ tools: ['*'] }] });
    expect(codeOf(await newcomer.call('up__echo'))).toBeUndefined();
  });

  it('a call that waits for its turn is stopped by a revocation meanwhile', async () => {
    const { tenant, upstream, agent } = await warmedUp({ maxConcurrent: 1 });
    const release = upstream.hold('tools/call');
    const calls = [1, 2].map(() => agent.request('tools/call', { name: 'up__echo' }));
    await until('one call to arrive', () => upstream.calls.length === 2);

    await tenant.admin.delete(`keys/${agent.keyId}`);
    release();
    expect(new Set((await Promise.all(calls)).map(({ status }) => status))).toEqual(new Set([200, 401]));
    expect(upstream.calls).toHaveLength(2);
  });

  it('a listener hears of a change, and is hung up on when its key is revoked', async () => {
    const { tenant, upstream, agent } = await warmedUp();
    const stream = await agent.listen('modern');
    upstream.publish([]);
    await until('the change', () => stream.count('notifications/tools/list_changed'));

    await tenant.admin.delete(`keys/${agent.keyId}`);
    await expect(stream.ended).resolves.toBeUndefined();
  });
});
