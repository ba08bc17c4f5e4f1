import { ProtectedServer, query, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

async function signedIn() {
  const [tenant, notes] = await Promise.all([stack.tenant(), ProtectedServer.start()]);
  stack.own(notes);
  const [agent] = await Promise.all([tenant.agent(), tenant.addServer('notes', { url: notes.url })]);
  const owner = tenant.admin.as(agent.key);
  const at = (action = '') => `servers/notes/connections/mine${action}?owner=${agent.principal}`;
  await owner.put(at(), { label: 'Mine', oauth: {} });
  const { search } = await notes.signIn((await owner.post(at('/authorize'))).url, 'ann');
  await owner.post('authorizations', { query: search });
  expect(await notes.liveTokens()).toBe(2);
  return { tenant, notes, agent, owner, at };
}

it.concurrent.each([
  ['its connection is deleted', ({ owner, at }) => owner.delete(`${at()}&force=true`)],
  ['its connection takes headers instead', ({ owner, at }) => owner.put(at(), { label: 'Mine', headers: { a: 'b' } })],
  ['its server is deleted', ({ tenant }) => tenant.admin.delete('servers/notes?force=true')],
  ['its owner is deleted', ({ tenant, agent }) => tenant.admin.delete(`principals/${agent.principal}?force=true`)],
])('revokes a sign-in at its issuer when %s', async (_, end) => {
  const setUp = await signedIn();
  await end(setUp);

  const record = await until('the record', async () => (await setUp.tenant.records('kind=connection.revoked'))[0]);
  expect(record).toMatchObject({ server: 'notes', connection: 'mine', outcome: 'ok' });
  expect(await setUp.notes.liveTokens()).toBe(0);
});

it.concurrent("revokes nothing for a restored copy of a tenant, whose tokens are also the original's", async () => {
  const { tenant, notes } = await signedIn();
  await query(
    stack.databaseUrl,
    `UPDATE tenants SET suspended = true, restored = '{"asOf": "2026-01-01T00:00:00.000Z", "wasSuspended": false}' WHERE id = $1`,
    [tenant.id],
  );
  const [{ id }] = await query(
    stack.databaseUrl,
    'SELECT server_id AS id FROM connection_tokens WHERE tenant_id = $1',
    [tenant.id],
  );
  await stack.operator.delete(`tenants/${tenant.name}?purge=true`);

  expect(await query(stack.databaseUrl, 'SELECT FROM revocations WHERE connection_id = $1', [id])).toEqual([]);
  expect(await notes.liveTokens()).toBe(2);
});

it.concurrent('revokes the sign-ins of a tenant that is purged, once their issuer is back', async () => {
  const { tenant, notes } = await signedIn();
  notes.down = true;
  await stack.operator.delete(`tenants/${tenant.name}?purge=true`);
  await until('a failed attempt', () => notes.missedRevocations > 0);
  expect(await notes.liveTokens()).toBe(2);
  notes.down = false;

  await until('the tokens to end', async () => (await notes.liveTokens()) === 0);
});
