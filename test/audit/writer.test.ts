import { randomUUID } from 'node:crypto';
import { AuditWriter, decodeEntries, newDraft, SYSTEM } from '@sluice/audit';
import { migrate, openPool } from '@sluice/database';
import { createDatabase, query } from '@sluice/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';

const log = { debug() {}, info() {}, warn() {}, error() {} };
let url, pool, writer;

beforeAll(async () => {
  url = await createDatabase();
  const { role } = await migrate(url, 'prisma/migrations');
  pool = openPool({ url, role, log }, { max: 1 });
  writer = new AuditWriter(pool, log);
});

afterAll(async () => {
  await writer.close();
  await pool.end();
});

async function tenantAt(version, deletedAt = null) {
  const id = randomUUID();
  const insert = `INSERT INTO tenants (id, name, title, data_key, version, deleted_at, purge_at) VALUES ($1, $2, '', '', $3, $4, $4)`;
  await query(url, insert, [id, id, version, deletedAt]);
  return id;
}

const commit = (id, version, tool) =>
  writer.commit(id, version, { type: 'record', draft: { ...newDraft('tool.call', SYSTEM), tool } });

async function written(id) {
  const rows = await query(url, 'SELECT entries FROM audit_inbox WHERE tenant_id = $1', [id]);
  return rows.flatMap(({ entries }) => decodeEntries(String(entries)).map(({ draft }) => draft.tool)).toSorted();
}

it('judges each entry of a shared commit by its own condition, and writes it once, for its own tenant', async () => {
  const [steady, changed, deleted] = await Promise.all([tenantAt(1), tenantAt(2), tenantAt(2, new Date())]);
  const entries = [
    [steady, 1, 'é', 'committed'],
    [changed, 1, 'b', 'stale'],
    [changed, undefined, 'c', 'committed'],
    [steady, undefined, 'd', 'committed'],
    [changed, 2, 'e', 'committed'],
    [deleted, 1, 'f', 'stale'],
    [deleted, undefined, 'g', 'committed'],
    [randomUUID(), undefined, 'h', 'stale'],
  ];

  const commits = await Promise.all(entries.map(([id, version, tool]) => commit(id, version, tool)));
  expect(commits).toEqual(entries.map((entry) => entry[3]));
  expect(await Promise.all([steady, changed, deleted].map(written))).toEqual([['d', 'é'], ['c', 'e'], ['g']]);
  expect([await commit(changed, 1, 'i'), await commit(changed, 2, 'j')]).toEqual(['stale', 'committed']);
});

it('keeps its commit and its session through a busy loop that outlasts the timeout', async () => {
  const id = await tenantAt(1);
  const holder = `SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()`;
  await writer.beat();
  const before = await query(url, holder);
  const committed = commit(id, 1, 'a');
  await new Promise(setImmediate);
  // The commit is on its way, and its answer stays unread in the socket.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5500);

  expect(await committed).toBe('committed');
  expect(before).toHaveLength(1);
  expect(await query(url, holder)).toEqual(before);
});
