// Usage: npm run check:opensearch -- URL. Runs the bulk transport against a real cluster that needs no credentials.
// It makes indexes named sluice-check-*, and removes them.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { type AuditRecord, SinkFormat } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import type { Batch, Delivery } from '@sluice/sinks';
import { openOpenSearch } from '../libs/features/sinks/src/transports/opensearch.ts';
import { checkpoint, everyRecord, record, recordSaying } from '../libs/features/sinks/test/events.ts';

const [url] = process.argv.slice(2);
if (!url) throw new Error("Give the cluster's address: npm run check:opensearch -- URL");
const egress = new Egress({ allow: [new URL(url).hostname], services: [] });
const DELIVERED = { status: 'delivered', rejected: [] };

async function ask<T>(method: string, path: string, body?: object): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  const signal = AbortSignal.timeout(60_000);
  const answer = await fetch(new URL(path, url), { method, headers, body: JSON.stringify(body), signal });
  assert(answer.ok || method === 'DELETE', `${method} ${path}: HTTP ${answer.status}`);
  return (await answer.json()) as T;
}

async function count(index: string, query: object = { match_all: {} }): Promise<number> {
  await ask('POST', `/${index}/_refresh`);
  return (await ask<{ count: number }>('POST', `/${index}/_count`, { query })).count;
}

async function send(
  index: string,
  format: SinkFormat,
  records: AuditRecord[],
  checkpoints: Batch['checkpoints'] = [],
): Promise<Delivery> {
  const transport = openOpenSearch({ type: 'opensearch', url: url!, format, index }, egress);
  return transport.send({ records, checkpoints }).finally(() => transport.close());
}

async function check(promise: string, run: (index: string) => Promise<void>): Promise<void> {
  const index = `sluice-check-${randomUUID()}`;
  await run(index).finally(() => ask('DELETE', `/${index}`));
  console.log(`ok: ${promise}`);
}

const { version } = await ask<{ version: { distribution?: string; number: string } }>('GET', '/');
console.log(version.distribution ?? 'elasticsearch', version.number);

for (const format of SinkFormat.options) {
  const records = everyRecord();
  await check(`${format}: ${records.length} records and a checkpoint, sent twice, are stored once`, async (index) => {
    assert.deepEqual(await send(index, format, records, [checkpoint(1)]), DELIVERED);
    assert.deepEqual(await send(index, format, records, [checkpoint(1)]), DELIVERED);
    assert.equal(await count(index), records.length + 1);
  });
}

for (const format of ['native', 'ocsf'] as const) {
  for (const date of ['2026-01', '2026/01/01', '2026-01-01T10:00:00Z']) {
    await check(`${format}: a first tool named ${date} is found, and doesn't keep out the next`, async (index) => {
      assert.deepEqual(await send(index, format, [recordSaying(1, date), recordSaying(2, 'plain')]), DELIVERED);
      const field = format === 'native' ? 'tool' : 'resources.name';
      assert.equal(await count(index, { match_phrase: { [field]: date } }), 1);
    });
  }
}

await check('a record that the mapping rejects is set aside, and its neighbours are stored', async (index) => {
  await ask('PUT', `/${index}`, { mappings: { properties: { sourceIp: { type: 'ip' } } } });
  const delivery = await send(index, 'native', [record(1), record(2, { sourceIp: 'nowhere' }), record(3)]);
  assert.deepEqual(delivery.status === 'delivered' && delivery.rejected.map(({ seq }) => seq), [2]);
  assert.equal(await count(index), 2);
});

await check('a closed index, a blocked one or a bad name holds the records back', async (index) => {
  const records = [record(1)];
  await ask('PUT', `/${index}`, { settings: { 'index.blocks.write': true } });
  assert.equal((await send(index, 'native', records)).status, 'retry');
  await ask('PUT', `/${index}/_settings`, { 'index.blocks.write': false });
  await ask('POST', `/${index}/_close`);
  assert.equal((await send(index, 'native', records)).status, 'retry');
  assert.equal((await send(index.toUpperCase(), 'native', records)).status, 'retry');
  await ask('POST', `/${index}/_open`);
  assert.deepEqual(await send(index, 'native', records), DELIVERED);
});

await egress.close();
