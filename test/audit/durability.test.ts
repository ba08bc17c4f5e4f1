import { hash } from 'node:crypto';
import { canonicalJson } from '@sluice/protocol';
import { CLIENT_KINDS, codeOf, query, textOf, tool, until } from '@sluice/testing';
import { expect, it, onTestFinished } from 'vitest';
import { useStack } from '../use-stack.ts';

const stack = useStack();

const admissionOf = (result) => result._meta['sluice/admission'];

function expectUnbroken(records) {
  for (const [index, { hash: own, ...rest }] of records.entries()) {
    expect(rest).toMatchObject({ seq: index + 1, prevHash: records[index - 1]?.hash ?? '0'.repeat(64) });
    expect(own).toBe(hash('sha256', canonicalJson(rest)));
  }
}

/** Has the database refuse a tenant's writes to a table, until the returned function is called. */
async function breakTable({ id }, table = 'audit_inbox') {
  const alter = (change) => query(stack.databaseUrl, `ALTER TABLE ${table} ${change}`);
  const mend = async () => void (await alter('DROP CONSTRAINT IF EXISTS broken'));
  await alter(`ADD CONSTRAINT broken CHECK (tenant_id <> '${id}') NOT VALID`);
  onTestFinished(mend);
  return mend;
}

it.each(CLIENT_KINDS)('a NUL in one call fails no other: %s', async (kind) => {
  const { tenant, agent } = await stack.tenantWithServer({ tools: [tool('echo', { description: 'a\0b' })] });
  const client = await stack.client(agent, kind);
  const odd = 'nul \0 and half a pair \ud800';
  const calls = Array.from({ length: 10 }, () => [
    { name: 'up__echo', arguments: {} },
    { name: 'up__echo', arguments: { [odd]: odd } },
    { name: 'nul\0', arguments: {} },
  ]).flat();
  const results = await Promise.all(calls.map((call) => client.callTool(call)));

  expect(results.map(codeOf)).toEqual(calls.map(({ name }) => (name === 'up__echo' ? undefined : 'tool.unknown')));
  expect(JSON.parse(textOf(results[1])).arguments).toEqual({ [odd]: odd });
  await until('the records', async () => (await tenant.records('kind=tool.call')).length === calls.length);
  expectUnbroken(await tenant.records());
});

it('a record holds a digest of the arguments that is keyed by tenant, and never the arguments', async () => {
  const [one, other] = await Promise.all([stack.tenantWithServer(), stack.tenantWithServer()]);
  const record = async ({ tenant, agent }, args) => tenant.recordOf(await agent.call('up__echo', args));
  const [first, reordered, elsewhere] = await Promise.all([
    record(one, { a: 'private', b: 2 }),
    record(one, { b: 2, a: 'private' }),
    record(other, { a: 'private', b: 2 }),
  ]);

  expect(reordered.argumentsDigest).toBe(first.argumentsDigest);
  expect(elsewhere.argumentsDigest).not.toBe(first.argumentsDigest);
  expect(JSON.stringify(first)).not.toContain('private');
});

it("no call is made, and no list given, when its record can't be written", async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  const mend = await breakTable(tenant);

  const refused = await agent.call('up__echo');
  expect(codeOf(refused)).toBe('audit.unavailable');
  expect((await agent.request('tools/list')).body.error.data.code).toBe('audit.unavailable');
  expect(upstream.calls).toEqual([]);

  await mend();
  expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
});

it('a call that throws after its intent has an outcome that says so', async () => {
  const { tenant } = await stack.tenantWithServer();
  const agent = await tenant.agent({ permissions: ['servers:write'] });
  await breakTable(tenant, 'listings');

  const answer = await agent.request('tools/call', { name: 'sluice_reindex_server', arguments: { server: 'up' } });
  const record = await until('its record', async () => (await tenant.records('kind=tool.call'))[0]);
  expect(answer.status).toBe(500);
  expect(record).toMatchObject({ decision: 'admitted', outcome: 'error', code: 'internal.error' });
});

it('a call that is given up after its intent has a record that names the cause, and not the log', async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer({}, { outsideContent: true });
  await breakTable(tenant, 'outside_marks');

  const record = await tenant.recordOf(await agent.call('up__echo'));
  expect(record).toMatchObject({ decision: 'refused', code: 'service.unavailable', detail: { failed: 'taint' } });
  expect(upstream.calls).toEqual([]);
});

it("a call that ran is answered even if its outcome can't be written, and the outcome follows", async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  const release = upstream.hold('tools/call');
  const call = agent.call('up__echo');
  await until('the call', () => upstream.calls.length);
  const mend = await breakTable(tenant);
  release();

  const result = await call;
  expect(codeOf(result)).toBeUndefined();
  await mend();
  expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'ok' });
});

it("a tenant whose records can't be sealed holds up none that shares its batch, and loses nothing", async () => {
  const [broken, ...others] = await Promise.all(Array.from({ length: 7 }, () => stack.tenant()));
  const onlyIf = (check) =>
    query(
      stack.databaseUrl,
      `ALTER TABLE audit_records DROP CONSTRAINT IF EXISTS broken, ADD CONSTRAINT broken CHECK (${check}) NOT VALID`,
    );
  const recordsOf = async (tenant) => (await tenant.records('kind=admin.scope.create')).length;
  onTestFinished(() => onlyIf('true'));
  // First for all, so that they wait together.
  await onlyIf(`body NOT LIKE '%scopes/late%'`);
  for (const tenant of [broken, ...others]) await tenant.admin.put('scopes/late', { tools: ['*'] });
  await onlyIf(`tenant_id <> '${broken.id}'`);

  for (const tenant of others) await expect.poll(() => recordsOf(tenant)).toBe(1);
  expect(await recordsOf(broken)).toBe(0);
  await onlyIf('true');
  await expect.poll(() => recordsOf(broken)).toBe(1);
  expectUnbroken(await broken.records());
});

it("a dead gateway's intent waits for its outcome while that is behind a backlog", async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  const release = upstream.hold('tools/call');
  const call = agent.call('up__echo');
  const sql = (text) => query(stack.databaseUrl, text.replaceAll('TENANT', `'${tenant.id}'::uuid`));
  const [{ id }] = await until('the intent to be parked', async () => {
    const parked = await sql('SELECT id FROM audit_intents WHERE tenant_id = TENANT');
    return parked.length > 0 ? parked : undefined;
  });
  const outcome = JSON.stringify([{ type: 'outcome', id, outcome: { outcome: 'error' } }]);
  await sql(`UPDATE audit_intents SET writer_id = gen_random_uuid() WHERE tenant_id = TENANT;
    INSERT INTO audit_inbox (tenant_id, entries, written_at)
    SELECT TENANT, convert_to(CASE n WHEN 2500 THEN '${outcome}' ELSE '[]' END, 'utf8'), now() - interval '10 seconds'
    FROM generate_series(1, 2500) n`);

  await expect.poll(() => tenant.records('kind=tool.call')).toMatchObject([{ id, outcome: 'error' }]);
  release();
  await call;
});

it('after kill -9 under load every answered call has one record, the rest are unknown, and sessions go on', async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  const hanging = await stack.upstream();
  hanging.hold('tools/call');
  await tenant.addServer('hanging', { url: hanging.url });
  const session = await agent.initialize();

  const answered = [];
  const callers = Promise.allSettled([
    agent.call('hanging__echo'),
    ...Array.from({ length: 16 }, async () => {
      for (let count = 0; count < 200; count++) answered.push(admissionOf(await agent.call('up__echo')));
    }),
  ]);
  await until('the load', () => answered.length > 300 && hanging.calls.length > 0);
  await stack.sluice.stop('SIGKILL');
  await callers;

  await stack.sluice.start();
  await until('the hanging call', async () => (await tenant.records('kind=tool.call&server=hanging')).length);

  const records = await tenant.records();
  expectUnbroken(records);
  const calls = records.filter(({ kind }) => kind === 'tool.call');
  const outcomes = new Map(calls.map(({ id, outcome }) => [id, outcome]));
  expect(outcomes.size).toBe(calls.length);
  expect(answered.filter((id) => outcomes.get(id) !== 'ok')).toEqual([]);
  expect(calls.filter(({ server }) => server === 'up').length).toBeGreaterThanOrEqual(upstream.calls.length);
  expect(calls.filter(({ server }) => server === 'hanging')).toMatchObject([{ outcome: 'unknown' }]);
  expect(hanging.calls).toHaveLength(1);

  const { body } = await agent.legacy({ id: 1, method: 'tools/call', params: { name: 'up__echo' } }, session);
  expect(await tenant.recordOf(body.result)).toMatchObject({ outcome: 'ok', actor: { client: 'test-client/1.0.0' } });
});
