import type { Draft } from '@sluice/audit';
import { enterTenantSql, prepared, type Sql } from '@sluice/database/sql';
import type { MasterKeys } from '@sluice/secrets';
import { appendRecords, type Batch } from './append-records.ts';
import { lockFreeChains } from './chains.ts';
import { DrainedInbox } from './drained-inbox.ts';
import { swapIntents, takeAbandoned } from './intents.ts';
import { settleLateOutcomes } from './late-outcomes.ts';
import { storePayloads } from './store-payloads.ts';

const ROWS_EACH = 1000;
const BYTES_IN_ALL = 8 * 2 ** 20;
/** Entries are read as text, since bytes would come as hex. */
const TAKE_INBOXES = `SELECT "tenantId", "writerId", convert_from(entries, 'UTF8') AS entries FROM take_inboxes($1, $2, $3)`;

export interface Sealed {
  readonly records: number;
  /** Whether more is waiting. */
  readonly more: boolean;
}

/**
 * Seals some of each tenant's inbox, in the caller's transaction: a crash leaves either the entries or their records.
 * Rows are deleted rather than followed by a cursor, since ids don't commit in order.
 */
export async function sealBatch(
  sql: Sql,
  masterKeys: MasterKeys,
  tenantIds: readonly string[],
  { sealsAbandoned }: { sealsAbandoned: boolean },
): Promise<Sealed> {
  const tenants = new Map((await lockFreeChains(sql, tenantIds)).map((chain) => [chain.id, new DrainedInbox(chain)]));
  const { rows } = await sql.query<{ tenantId: string; writerId: string; entries: string }>(
    prepared(TAKE_INBOXES, [[...tenants.keys()], ROWS_EACH, BYTES_IN_ALL]),
  );
  for (const { tenantId, writerId, entries } of rows) tenants.get(tenantId)!.add(writerId, entries);
  await swapIntents(sql, tenants);

  const batches: Batch[] = [];
  for (const drained of tenants.values()) {
    const { chain, resumed, drafts } = drained;
    const rare = await settleRareCases(sql, drained, sealsAbandoned && chain.hasAbandoned);
    batches.push({ chain, drafts: [...resumed, ...drafts, ...rare] });
  }
  await appendRecords(sql, masterKeys, batches);

  const bytes = rows.reduce((sum, { entries }) => sum + Buffer.byteLength(entries), 0);
  return {
    records: batches.reduce((sum, { drafts }) => sum + drafts.length, 0),
    more: bytes >= BYTES_IN_ALL || [...tenants.values()].some((drained) => drained.rows === ROWS_EACH),
  };
}

/** Each of these takes statements for one tenant alone. Returns the records that they make. */
async function settleRareCases(sql: Sql, drained: DrainedInbox, hasAbandoned: boolean): Promise<Draft[]> {
  const { chain, withPayload, late } = drained;
  if (withPayload.length === 0 && late.size === 0 && !hasAbandoned) return [];
  await enterTenantSql(sql, chain.id);
  if (withPayload.length > 0) await storePayloads(sql, chain.id, withPayload);
  return [
    ...(late.size > 0 ? await settleLateOutcomes(sql, chain.id, late) : []),
    ...(hasAbandoned ? await takeAbandoned(sql, chain.id) : []),
  ];
}
