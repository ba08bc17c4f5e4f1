import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { query, until } from '@sluice/testing';
import { Webhook } from 'standardwebhooks';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { deferred, range, startReceiver, statusWhen } from './webhook-receiver.ts';

const stack = useSharedStack();

async function tenantWithSink(answer, spec) {
  const [tenant, receiver] = await Promise.all([stack.tenant(), startReceiver(stack, answer)]);
  const { secret } = await tenant.admin.put('sinks/siem', { ...receiver.spec, ...spec });
  return { tenant, receiver, secret };
}

const kindsOf = ({ records }) => records.map(({ kind }) => kind);

describe.concurrent('a sink', () => {
  it('starts at the record of its creation, and gets the records as they are, with checkpoints', async () => {
    const [tenant, receiver] = await Promise.all([stack.tenant(), startReceiver(stack)]);
    await tenant.admin.put('roles/before', {});
    await tenant.admin.put('sinks/siem', receiver.spec);
    await tenant.admin.put('scopes/after', {});
    const last = await receiver.has('admin.scope.create');

    expect(kindsOf(receiver)).toEqual(['admin.sink.create', 'admin.scope.create']);
    expect(receiver.records).toEqual((await tenant.records()).slice(-2));
    expect(receiver.requests.at(-1).checkpoints).toMatchObject([{ seq: last.seq, hash: last.hash }]);
    expect(await statusWhen(tenant, 'siem', ({ deliveredSeq }) => deliveredSeq === last.seq)).toMatchObject({
      state: 'active',
      lagRecords: 0,
      lagSeconds: 0,
      lastError: null,
    });
  });

  it('signs as the standardwebhooks package verifies, with both secrets after a rotation', async () => {
    const { tenant, receiver, secret } = await tenantWithSink();
    await receiver.has('admin.sink.create');
    const { secret: next } = await tenant.admin.post('sinks/siem/rotate');
    await receiver.has('admin.sink.rotate');
    const verify = (key, { raw, headers }) => new Webhook(key).verify(raw, headers).records;
    const [first, last] = [receiver.requests[0], receiver.requests.at(-1)];

    expect(verify(secret, first)).toEqual(first.records);
    expect(() => verify(next, first)).toThrow('No matching signature');
    expect([verify(secret, last), verify(next, last)]).toEqual([last.records, last.records]);
  });

  it('retries the same message while more records arrive, and says once that it is behind', async () => {
    const { tenant, receiver } = await tenantWithSink(() => 500);
    const pager = await startReceiver(stack);
    await statusWhen(tenant, 'siem', ({ state }) => state === 'retrying');
    await tenant.admin.put('sinks/pager', { ...pager.spec, filter: { alerts: true } });
    const age = "UPDATE sinks SET lagging_since = now() - interval '1 hour' WHERE tenant_id = $1 AND name = 'siem'";
    await query(stack.databaseUrl, age, [tenant.id]);
    expect(await pager.has('sink.behind')).toMatchObject({ target: 'sinks/siem' });

    expect(new Set(receiver.requests.map(({ headers, raw }) => headers['webhook-id'] + raw)).size).toBe(1);
    receiver.answer = () => 200;
    await pager.has('sink.recovered');
    expect(kindsOf(pager)).toEqual(['sink.behind', 'sink.recovered']);
  });

  it('gets what its filter picks', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    const picked = async (name, filter) => {
      const receiver = await startReceiver(stack);
      await tenant.admin.put(`sinks/${name}`, { ...receiver.spec, filter, fromSeq: 1 });
      await statusWhen(tenant, name, ({ deliveredSeq }) => deliveredSeq >= refused.seq);
      return receiver.seqs();
    };
    const admitted = await tenant.recordOf(await agent.call('up__echo'));
    const refused = await tenant.recordOf(await agent.call('nothing'));

    expect(
      await Promise.all([
        picked('family', { kinds: ['tool.*'] }),
        picked('refusals', { decision: 'refused' }),
        picked('both', { kinds: ['tool.call'], servers: ['up'] }),
      ]),
    ).toEqual([[admitted.seq, refused.seq], [refused.seq], [admitted.seq]]);
  });

  it('keeps its place while paused', async () => {
    const { tenant, receiver } = await tenantWithSink();
    await receiver.has('admin.sink.create');
    await tenant.admin.post('sinks/siem/pause');
    const witness = await startReceiver(stack);
    await tenant.admin.put('sinks/witness', witness.spec);
    await witness.has('admin.sink.create');
    expect(receiver.records).toHaveLength(1);
    expect((await tenant.admin.get('sinks/siem')).status).toMatchObject({ state: 'paused', lagRecords: 2 });

    await tenant.admin.post('sinks/siem/resume');
    const { seq } = await receiver.has('admin.sink.resume');
    expect(receiver.seqs()).toEqual(range(seq - 3, seq));
  });

  it('replays under a new id, although a delivery was in flight', async () => {
    const held = deferred();
    const { tenant, receiver } = await tenantWithSink(() => held.promise, { fromSeq: 1 });
    const first = await until('a request', () => receiver.requests[0]);
    await tenant.admin.post('sinks/siem/replay', { fromSeq: 1 });
    held.resolve(200);
    const { seq } = await receiver.has('admin.sink.replay');

    expect(receiver.seqs().slice(first.records.length)).toEqual(range(1, seq));
    expect(receiver.requests[1].headers['webhook-id']).not.toBe(first.headers['webhook-id']);
  });

  it('goes on at the oldest record left when the log was pruned ahead of it', async () => {
    const { tenant, receiver } = await tenantWithSink(undefined, { paused: true });
    const [{ seq }] = await until('the record', async () => {
      const records = await tenant.records('kind=admin.sink.create');
      return records.length > 0 && records;
    });
    await query(stack.databaseUrl, 'DELETE FROM audit_records WHERE tenant_id = $1 AND seq <= $2', [tenant.id, seq]);
    await tenant.admin.post('sinks/siem/resume');
    await receiver.has('admin.sink.resume');

    expect(receiver.seqs()).toEqual([seq + 1]);
  });

  it('stops at a 410, until it is resumed', async () => {
    const { tenant, receiver } = await tenantWithSink(() => 410);
    expect((await statusWhen(tenant, 'siem', ({ state }) => state === 'stopped')).lastError).toContain('410');
    await until('the alert', async () => (await tenant.records('kind=sink.behind')).length);
    expect(receiver.requests).toHaveLength(1);

    receiver.answer = () => 200;
    await tenant.admin.post('sinks/siem/resume');
    await receiver.has('sink.recovered');
    expect(kindsOf(receiver)[0]).toBe('admin.sink.create');
  });

  it('splits at a 413, and sets aside what is too large alone, until a replay delivers it', async () => {
    const choosy = ({ records }) => (records.length > 1 || records[0]?.kind === 'admin.role.create' ? 413 : 200);
    const { tenant, receiver } = await tenantWithSink(choosy, { paused: true });
    await tenant.admin.put('roles/large', {});
    await tenant.admin.post('sinks/siem/resume');
    const notice = await receiver.has('sink.rejected');
    const [rejected] = await tenant.admin.all('sinks/siem/rejected');

    expect(kindsOf(receiver)).toEqual(['admin.sink.create', 'admin.sink.resume', 'sink.rejected']);
    expect(rejected).toMatchObject({ kind: 'admin.role.create', reason: expect.stringContaining('413') });
    expect(notice.detail.seqs).toEqual([rejected.seq]);

    receiver.answer = () => 200;
    await tenant.admin.post('sinks/siem/replay', { fromSeq: rejected.seq });
    await statusWhen(tenant, 'siem', (status) => status.rejected === 0);
    expect(receiver.seqs()).toContain(rejected.seq);
  });

  it('that rejects everything does not feed itself', async () => {
    const { tenant } = await tenantWithSink(() => 413);
    await statusWhen(tenant, 'siem', ({ rejected }) => rejected === 2);
    await tenant.admin.post('sinks/siem/pause');
    await until('the pause', async () => (await tenant.records('kind=admin.sink.pause')).length);

    expect(await tenant.records('kind=sink.rejected')).toHaveLength(1);
  });

  it('is not held up by many that hang', async () => {
    const { tenant, receiver } = await tenantWithSink();
    const held = deferred();
    const hanging = await startReceiver(stack, () => held.promise);
    for (const number of range(1, 30)) await tenant.admin.put(`sinks/hanging-${number}`, hanging.spec);
    await until('all to hang', () => hanging.requests.length === 30);
    await tenant.admin.put('roles/later', {});
    await receiver.has('admin.role.create');

    expect(hanging.requests).toHaveLength(30);
    held.resolve(200);
  });

  it('to a file writes records and checkpoints as lines, after any half line', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'sluice-sink-'));
    stack.own({ stop: () => rm(folder, { recursive: true }) });
    const [tenant, path] = [await stack.tenant(), join(folder, 'audit.ndjson')];
    await writeFile(path, '{"half');
    await tenant.operator.put('sinks/file', { type: 'file', url: pathToFileURL(path).href, fromSeq: 1 });
    const { seq } = await until('the record', async () => (await tenant.records('kind=admin.sink.create'))[0]);
    await statusWhen(tenant, 'file', ({ deliveredSeq }) => deliveredSeq === seq);
    const [half, ...lines] = (await readFile(path, 'utf8')).trimEnd().split('\n');
    const events = lines.map((line) => JSON.parse(line));

    expect(half).toBe('{"half');
    expect(events.filter(({ type }) => !type)).toEqual(await tenant.records());
    expect(events.at(-1)).toMatchObject({ type: 'checkpoint', seq });
  });
});
