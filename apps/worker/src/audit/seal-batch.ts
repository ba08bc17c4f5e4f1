import { enterTenantSql, prepared, type Sql } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { appendRecords, type Batch } from './append-records.ts';
import { lockFreeChains } from './chains.ts';
import { DrainedInbox } from './drained-inbox.ts';
import { swapIntents, takeAbandoned } from './intents.ts';
import { storePayloads } from './store-payloads.ts';

const ROWS_EACH = 250;
const BYTES_IN_ALL = 16 * 2 ** 20;

/**
 * Seals some of each tenant's inbox, in the caller's transaction: a crash leaves either the entries or their records.
 * Rows are deleted rather than followed by a cursor, since ids don't commit in order. Returns whether more is waiting.
 */
export async function sealBatch(sql: Sql, keyring: Keyring, tenantIds: readonly string[]): Promise<boolean> {
  const tenants = new Map((await lockFreeChains(sql, tenantIds)).map((chain) => [chain.id, new DrainedInbox(chain)]));
  const { rows } = await sql.query<{ tenantId: string; writerId: string; entries: Buffer }>(
    prepared('SELECT * FROM take_inboxes($1, $2, $3)', [[...tenants.keys()], ROWS_EACH, BYTES_IN_ALL]),
  );
  for (const { tenantId, writerId, entries } of rows) tenants.get(tenantId)!.add(writerId, entries);
  const resumed = await swapIntents(sql, tenants);

  const batches: Batch[] = [];
  for (const [id, { chain, drafts, withPayload }] of tenants) {
    if (chain.hasAbandoned || withPayload.length > 0) await enterTenantSql(sql, id);
    if (withPayload.length > 0) await storePayloads(sql, id, withPayload);
    const abandoned = chain.hasAbandoned ? await takeAbandoned(sql, id) : [];
    batches.push({ chain, drafts: [...(resumed.get(id) ?? []), ...drafts, ...abandoned] });
  }
  await appendRecords(sql, keyring, batches);
  const bytes = rows.reduce((sum, { entries }) => sum + entries.length, 0);
  return bytes >= BYTES_IN_ALL || [...tenants.values()].some((drained) => drained.rows === ROWS_EACH);
}
