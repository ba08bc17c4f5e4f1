import { randomUUID } from 'node:crypto';
import { newDraft, SYSTEM } from '@sluice/audit';
import { query, until } from '@sluice/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { useStack } from '../use-stack.ts';

const stack = useStack();
const sql = (text, ...values) => query(stack.databaseUrl, text, values);
let gateway;

beforeAll(async () => {
  gateway = await stack.replica(['--only', 'gateway']);
});

/** Starts a call whose server waits for `answer`, and returns once the sealer has parked its intent. */
async function openCall() {
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  const answer = upstream.hold('tools/call');
  const result = agent.at(`${gateway.url}/mcp/${tenant.name}`).call('up__echo');
  const parked = async () => (await sql('SELECT id, writer_id FROM audit_intents WHERE tenant_id = $1', tenant.id))[0];
  const { id, writer_id: writerId } = await until('the intent', parked);
  await until('the call', () => upstream.calls.length);
  return { tenant, id, writerId, answer, result };
}

/** A stopped process runs no turn of any loop, while its host keeps its connections. */
function stall() {
  const resume = () => void process.kill(gateway.pid, 'SIGCONT');
  onTestFinished(resume);
  process.kill(gateway.pid, 'SIGSTOP');
  return resume;
}

/** Writes an entry as a gateway that has died since. */
function write(tenant, entry) {
  const insert = 'INSERT INTO audit_inbox (tenant_id, writer_id, entries) VALUES ($1, $2, $3)';
  return sql(insert, tenant.id, randomUUID(), Buffer.from(JSON.stringify([entry])));
}

/** Waits until the sealer has looked at a tenant's intents, which it shows by sealing a dead gateway's. */
async function judged(tenant) {
  const draft = newDraft('prompt.get', SYSTEM);
  await write(tenant, { type: 'intent', draft, deadlineMs: Date.now() + 60_000 });
  await expect
    .poll(() => tenant.records(`id=${draft.id}`), { timeout: 40_000 })
    .toMatchObject([{ outcome: 'unknown' }]);
}

const passDeadline = (id) => sql('UPDATE audit_intents SET deadline = now() WHERE id = $1', id);
const heardAfter = (writerId, time) => sql('SELECT FROM audit_writers WHERE id = $1 AND seen_at > $2', writerId, time);

it('keeps the outcome of a call whose gateway stalls past its heartbeat and the deadline', async () => {
  const { tenant, id, writerId, answer, result } = await openCall();
  const resume = stall();
  answer();
  await until('silence', async () => (await heardAfter(writerId, new Date(Date.now() - 11_000))).length === 0);
  await passDeadline(id);
  await judged(tenant);
  // A gateway may find its connection broken when it goes on, and needs a moment for a new one.
  const ended = await sql(
    `SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory' AND objid = (uuid_hash($1) & 2147483647)::oid`,
    writerId,
  );
  expect(ended).toHaveLength(1);
  await judged(tenant);
  resume();

  expect(await tenant.recordOf(await result)).toMatchObject({ id, outcome: 'ok' });
});

it('keeps an outcome that is owed past its deadline', async () => {
  const { tenant, id, writerId, answer, result } = await openCall();
  const mend = () => sql('ALTER TABLE audit_inbox DROP CONSTRAINT IF EXISTS broken');
  onTestFinished(mend);
  await sql(`ALTER TABLE audit_inbox ADD CONSTRAINT broken CHECK (writer_id <> '${writerId}') NOT VALID`);
  answer();
  await result;
  await passDeadline(id);
  const later = new Date(Date.now() + 1000);
  await until('a heartbeat', async () => (await heardAfter(writerId, later)).length);
  await judged(tenant);
  await mend();

  expect(await tenant.recordOf(await result)).toMatchObject({ id, outcome: 'ok' });
});

it('adds one record for an outcome that comes after its call was sealed as unknown', async () => {
  const { tenant, id, writerId, answer, result } = await openCall();
  const resume = stall();
  answer();
  await sql(`UPDATE audit_writers SET seen_at = now() - interval '2 minutes' WHERE id = $1`, writerId);
  await expect.poll(() => tenant.records(`id=${id}`)).toMatchObject([{ outcome: 'unknown' }]);
  resume();
  await result;
  const late = [{ outcome: 'ok', server: 'up', tool: 'echo', actor: { name: 'agent-1' }, detail: { record: id } }];
  await expect.poll(() => tenant.records('kind=audit.outcome')).toMatchObject(late);

  await write(tenant, { type: 'outcome', id, outcome: { outcome: 'ok' } });
  await judged(tenant);
  expect(await tenant.records('kind=audit.outcome')).toMatchObject(late);
});

it('seals an intent with the outcome that came before it', async () => {
  const tenant = await stack.tenant();
  const draft = newDraft('tool.call', SYSTEM);
  const outcome = { decision: 'refused', code: 'audit.unavailable' };
  await write(tenant, { type: 'outcome', id: draft.id, outcome });
  await judged(tenant);
  await write(tenant, { type: 'intent', draft, deadlineMs: Date.now() });

  await expect.poll(() => tenant.records(`id=${draft.id}`)).toMatchObject([{ ...outcome, outcome: null }]);
});

it('seals as unknown what a living gateway has left open past its deadline', async () => {
  const { tenant, id, answer, result } = await openCall();
  await passDeadline(id);

  await expect.poll(() => tenant.records(`id=${id}`)).toMatchObject([{ outcome: 'unknown' }]);
  answer();
  await result;
});
