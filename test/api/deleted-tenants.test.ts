import { randomBytes } from 'node:crypto';
import { codeOf, query, referenceServer, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { startReceiver } from '../sinks/webhook-receiver.ts';
import { useSharedStack } from '../use-stack.ts';
import { problemOf } from './problem.ts';

const stack = useSharedStack();

const deletedAs = async ({ name }) =>
  (await stack.operator.all('deleted-tenants')).filter((each) => each.name === name);
const operatorRecord = (kind, { id }) =>
  until(`a record of ${kind}`, async () =>
    (await stack.operator.all(`audit?kind=${kind}`)).find(({ detail }) => detail.tenantId === id),
  );

/** The tables that still hold a row of the tenant. */
async function tablesHolding({ id }) {
  const tables = await query(
    stack.databaseUrl,
    `SELECT table_name AS name FROM information_schema.columns WHERE table_schema = 'public' AND column_name = 'tenant_id'`,
  );
  const selects = tables.map(({ name }) => `SELECT '${name}' AS name FROM ${name} WHERE tenant_id = $1`);
  const sql = [...selects, `SELECT 'tenants' FROM tenants WHERE id = $1`].join(' UNION ');
  return (await query(stack.databaseUrl, sql, [id])).map(({ name }) => name);
}

describe.concurrent('a deleted tenant', () => {
  it('is gone for its keys, routes and sinks, and comes back whole', async () => {
    const { tenant, agent, upstream } = await stack.tenantWithServer();
    const receiver = await startReceiver(stack, () => 503);
    await tenant.operator.put('sinks/siem', receiver.spec);
    const record = await tenant.recordOf(await agent.call('up__echo'));
    const due = async () => query(stack.databaseUrl, 'SELECT FROM sinks_due() WHERE "tenantId" = $1', [tenant.id]);
    await tenant.operator.delete('');

    expect((await agent.request('tools/list')).status).toBe(401);
    expect(problemOf(await tenant.admin.send('GET', 'servers'))).toBe('401 auth.invalid');
    for (const [method, path] of [
      ['GET', ''],
      ['GET', 'audit'],
      ['GET', 'sign-in'],
      ['DELETE', ''],
    ])
      expect(problemOf(await tenant.operator.send(method, path))).toBe('404 resource.not_found');
    expect((await stack.operator.all('tenants')).map(({ id }) => id)).not.toContain(tenant.id);
    await query(stack.databaseUrl, 'UPDATE sinks SET retry_at = NULL WHERE tenant_id = $1', [tenant.id]);
    expect(await due()).toEqual([]);
    const [listed] = await deletedAs(tenant);
    expect(Date.parse(listed.purgeAt) - Date.parse(listed.deletedAt)).toBe(30 * 86_400_000);

    receiver.answer = () => 200;
    expect(await tenant.operator.post('restore')).toMatchObject({ id: tenant.id, suspended: false });
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
    expect(upstream.calls).toHaveLength(2);
    expect(await tenant.records(`id=${record.id}`)).toEqual([record]);
    expect((await receiver.has('admin.tenant.restore')).detail).toEqual({ deletedAt: listed.deletedAt });
    await operatorRecord('admin.tenant.restore', tenant);
    expect(await deletedAs(tenant)).toEqual([]);
  });

  it('frees its name, and is told from others that have had it', async () => {
    const first = await stack.tenant();
    await first.operator.delete('');
    const second = await stack.tenant(first.name);
    const { operator } = first;

    expect(problemOf(await first.admin.send('GET', ''))).toBe('401 auth.invalid');
    expect(problemOf(await operator.send('POST', 'restore'))).toBe('409 tenant.exists');
    await operator.delete('');
    expect(await operator.post('restore')).toMatchObject({ id: second.id });
    expect(problemOf(await operator.send('DELETE', `?id=${first.id}`))).toBe('404 resource.not_found');
    await operator.delete(`?purge=true&id=${first.id}`);
    expect(await second.admin.get('')).toMatchObject({ id: second.id });
    expect(await tablesHolding(first)).toEqual([]);
    expect(problemOf(await operator.send('POST', 'restore'))).toBe('404 resource.not_found');
  });

  it("is not reached through another's name, nor is the operator's own", async () => {
    const [tenant, other] = await Promise.all([stack.tenant(), stack.tenant()]);
    const own = '00000000-0000-0000-0000-000000000000';
    for (const path of [
      `${tenant.name}?id=${other.id}&`,
      `${tenant.name}?id=${own}&`,
      `_operator?id=${own}&`,
      '_operator?',
    ])
      expect(problemOf(await stack.operator.send('DELETE', `tenants/${path}purge=true`))).toBe(
        '404 resource.not_found',
      );
    expect(await other.admin.get('')).toMatchObject({ id: other.id });
  });

  it.each([
    ['at once', ({ operator }) => operator.delete('?purge=true')],
    ['afterwards', ({ operator }) => operator.delete('').then(() => operator.delete('?purge=true'))],
    [
      'when its time is up',
      async ({ operator, id }) => {
        await operator.delete('');
        await query(stack.databaseUrl, 'UPDATE tenants SET purge_at = now() WHERE id = $1', [id]);
      },
    ],
  ])("is purged %s, and the operator's log keeps the end of its chain", async (_, purge) => {
    const tenant = await stack.tenant();
    await until('its first record', async () => (await tenant.records())[0]);
    const { seq, hash } = await tenant.admin.get('audit/checkpoint');
    const publicKey = (await tenant.admin.send('GET', 'audit/key')).text;
    await purge(tenant);

    const { detail } = await operatorRecord('admin.tenant.purge', tenant);
    expect(detail).toMatchObject({ checkpoint: { seq, hash }, publicKey, unsealed: false });
    expect(await tablesHolding(tenant)).toEqual([]);
    expect(problemOf(await tenant.operator.send('POST', 'restore'))).toBe('404 resource.not_found');
  });

  it('holds up no change to a template, and follows it when restored', async () => {
    const [tenant, template] = [await stack.tenant(), `template-${randomBytes(4).toString('hex')}`];
    const path = `templates/${template}`;
    await stack.operator.put(path, referenceServer('memory'));
    await tenant.operator.put('servers/own', { template, review: 'flagged', audited: true });
    await tenant.operator.delete('');
    await stack.operator.delete(path);

    expect(problemOf(await tenant.operator.send('POST', 'restore'))).toMatch(/reference\.unknown/);
    await stack.operator.put(path, referenceServer('memory', '--other'));
    await tenant.operator.post('restore');
    expect(await tenant.operator.get('servers/own')).toMatchObject({ audited: false });
    expect(problemOf(await stack.operator.send('DELETE', path))).toBe('409 template.in_use');
    await tenant.operator.delete('?purge=true');
    await stack.operator.delete(path);
  });
});
