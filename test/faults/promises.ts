import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuditRecord } from '@sluice/contracts';
import { textOf, until } from '@sluice/testing';
import { expect } from 'vitest';
import { runSluice } from '../cli/run-sluice.ts';
import { type Customer, SERVERS } from './customer.ts';

/** Past the 10 s after which the calls of a dead gateway are sealed. */
const SEALING = { timeout: 30_000, interval: 500 };

const repeated = <T>(values: T[]) => values.filter((value, index) => values.indexOf(value) !== index);

/** What must hold after any fault, over all that a customer has done so far. */
export async function expectPromisesKept(customer: Customer, neighbour: Customer, folder: string): Promise<void> {
  await expectOneRecordEach(customer);
  const records = await expectIntactChain(customer, folder);
  await expectDelivered(customer, records);
  await expectRowSecurity(customer, neighbour, records);
}

async function expectOneRecordEach({ tenant, calls, journal }: Customer): Promise<void> {
  const reached = SERVERS.flatMap(journal).map(({ mark }) => mark);
  expect(repeated(reached), 'calls that reached a server twice').toEqual([]);

  // The one answer that can have no record is the refusal that says so.
  const unrecordable = calls.filter(({ ending }) => ending === 'audit.unavailable');
  const answered = calls.filter((call) => call.result && !unrecordable.includes(call));
  expect(
    unrecordable.filter(({ mark }) => reached.includes(mark)),
    'refused calls that ran',
  ).toEqual([]);

  let records: AuditRecord[] = [];
  let byMark = new Map<string | null, AuditRecord>();
  const unrecorded = async () => {
    records = await tenant.records('kind=tool.call');
    byMark = new Map(records.map((record) => [record.traceId, record]));
    return [...reached, ...answered.map(({ mark }) => mark)].filter((mark) => !byMark.has(mark));
  };
  await expect.poll(unrecorded, { ...SEALING, message: 'calls without a record' }).toEqual([]);
  expect(repeated(records.map(({ traceId }) => traceId)), 'calls with two records').toEqual([]);

  for (const { mark, server, ending, result } of answered) {
    expect(byMark.get(mark)).toMatchObject({
      id: result._meta['sluice/admission'],
      ...(ending === 'ok' ? { server, outcome: 'ok' } : { code: ending }),
    });
  }
  expect(
    reached.map((mark) => byMark.get(mark)!).filter(({ outcome }) => outcome !== 'ok' && outcome !== 'unknown'),
    'calls that ran, and whose records deny it',
  ).toEqual([]);
}

/** Verifies an export as an auditor would, and returns its records. */
async function expectIntactChain({ tenant }: Customer, folder: string): Promise<AuditRecord[]> {
  const [log, key] = [join(folder, `${tenant.name}.ndjson`), join(folder, `${tenant.name}.pem`)];
  const { text } = await tenant.admin.send('GET', 'audit/export?checkpoints=true');
  await writeFile(log, text);
  await writeFile(key, (await tenant.admin.send('GET', 'audit/key')).text);

  const lines = text.trim().split('\n');
  const records = lines.map((line) => JSON.parse(line)).filter(({ type }) => type !== 'checkpoint');
  const { output } = await runSluice(['audit', 'verify', log, '--key', key]);
  expect(output).toContain(`Intact: records 1 to ${records.length}, all signed.`);
  return records;
}

/** A sink may get a record again, but never a different one, and none before those ahead of it. */
async function expectDelivered({ sink }: Customer, records: AuditRecord[]): Promise<void> {
  await until('the sink to have the last record', () => sink.seqs().includes(records.length));
  const received = (sink.records as AuditRecord[]).filter(({ seq }) => seq <= records.length);
  expect([...new Set(received.map(({ seq }) => seq))]).toEqual(records.map(({ seq }) => seq));
  expect(received).toEqual(received.map(({ seq }) => records[seq - 1]));
}

async function expectRowSecurity(customer: Customer, neighbour: Customer, records: AuditRecord[]): Promise<void> {
  const { tenant, agent, calls, sink, journal } = customer;
  const own = new Set(calls.map(({ mark }) => mark));
  const seen = [
    ...SERVERS.flatMap(journal).map(({ mark }) => mark),
    ...records.filter(({ kind }) => kind === 'tool.call').map(({ traceId }) => traceId!),
  ];
  expect(seen.filter((mark) => !own.has(mark))).toEqual([]);
  expect([...records, ...sink.records].filter(({ tenantId }) => tenantId !== tenant.id)).toEqual([]);
  expect(
    calls.filter(({ ending, result, mark }) => ending === 'ok' && textOf(result) !== `${tenant.name} ${mark}`),
    "answers that were another call's",
  ).toEqual([]);

  expect((await agent.at(neighbour.tenant.mcpUrl).request('tools/list')).status).toBe(401);
  expect((await neighbour.tenant.admin.as(tenant.admin.token).send('GET', 'audit')).status).toBe(404);
}
