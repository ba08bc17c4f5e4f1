import { Problem, type Sink, SinkOptions, type SinkStatus } from '@sluice/contracts';
import type { SinkRow, Transaction } from '@sluice/database';
import type { TenantKeys } from '@sluice/secrets';
import { credentialsOf, decryptSinkSecrets } from '@sluice/sinks';
import type { Actor } from '../auth/actor.ts';

/** Has the worker try at once, and disregard the attempt that it may have in flight. */
export const AFRESH = {
  epoch: { increment: 1 },
  offeredSeq: null,
  stopped: false,
  failures: 0,
  retryAt: null,
  laggingSince: null,
} as const;

export function findSink(tx: Transaction, tenantId: string, name: string): Promise<SinkRow | null> {
  return tx.sink.findUnique({ where: { tenantId_name: { tenantId, name } } });
}

export async function requireSink(tx: Transaction, tenantId: string, name: string): Promise<SinkRow> {
  const row = await findSink(tx, tenantId, name);
  if (!row) throw Problem.notFound('sink', name);
  return row;
}

export function requireRightTo(caller: Actor, { type }: SinkOptions): void {
  if (type === 'file' && !caller.isOperator) {
    throw Problem.at('type', 'permission.denied', "A file sink writes on the host, so it is the operator's alone.");
  }
}

/** Returns the sink, if the caller may act on it. */
export async function requireOwnSink(tx: Transaction, caller: Actor, name: string): Promise<SinkRow> {
  const row = await requireSink(tx, caller.tenant.id, name);
  requireRightTo(caller, SinkOptions.parse(row.options));
  return row;
}

export async function newestSeq(tx: Transaction, tenantId: string): Promise<number> {
  return Number((await tx.auditHead.findUniqueOrThrow({ where: { tenantId } })).seq);
}

/** The place of a sink whose next record is to be `fromSeq`. */
export async function placeBefore(tx: Transaction, tenantId: string, fromSeq: number) {
  const newest = await newestSeq(tx, tenantId);
  if (fromSeq > newest + 1) throw Problem.at('fromSeq', 'request.invalid', `The log ends at ${newest}.`);
  return { deliveredSeq: fromSeq - 1, startsAt: null };
}

export async function presentSink(tx: Transaction, keys: TenantKeys, row: SinkRow): Promise<Sink> {
  const secrets = decryptSinkSecrets(keys, row);
  return {
    name: row.name,
    ...SinkOptions.parse(row.options),
    paused: row.paused,
    secretNames: [...Object.keys(secrets.headers ?? {}), ...Object.keys(credentialsOf(secrets))],
    status: await statusOf(tx, row),
  };
}

async function statusOf(tx: Transaction, row: SinkRow): Promise<SinkStatus> {
  const { tenantId, deliveredSeq } = row;
  const next = await tx.auditRecord.findFirst({
    where: { tenantId, seq: { gt: deliveredSeq } },
    select: { seq: true, time: true },
    orderBy: { seq: 'asc' },
  });
  return {
    state: stateOf(row),
    deliveredSeq: Number(deliveredSeq),
    lagRecords: next ? (await newestSeq(tx, tenantId)) - Number(next.seq) + 1 : 0,
    lagSeconds: next ? Math.max(0, Math.floor((Date.now() - next.time.getTime()) / 1000)) : 0,
    deliveredAt: row.deliveredAt?.toISOString() ?? null,
    lastError: row.lastError,
    lastErrorAt: row.lastErrorAt?.toISOString() ?? null,
    rejected: await tx.sinkRejection.count({ where: { tenantId, sinkId: row.id } }),
  };
}

function stateOf({ paused, stopped, failures }: SinkRow): SinkStatus['state'] {
  if (paused) return 'paused';
  if (stopped) return 'stopped';
  return failures > 0 ? 'retrying' : 'active';
}
