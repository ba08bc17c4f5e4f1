import { enterTenantSql, prepared, type Sql } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { appendRecords, type Batch } from './append-records.ts';
import { lockFreeChains } from './chains.ts';
import { Drained } from './drained.ts';
import { swapIntents, takeAbandoned } from './intents.ts';
import { storePayloads } from './store-payloads.ts';

const ROWS_EACH = 250;
const BYTES_IN_ALL = 16 * 2 ** 20;

/**
 * Seals some of each tenant's inbox, in the caller's transaction: a crash leaves either the entries or their records.
 * Rows are deleted rather than followed by a cursor, since ids don't commit in order. Returns whether more is waiting.
 */
export async function sealBatch(sql: Sql, keyring: Keyring, tenantIds: readonly string[]): Promise<boolean> {
  const tenants = new Map((await lockFreeChains(sql, tenantIds)).map((chain) => [chain.id, new Drained(chain)]));
  const { rows } = await sql.query<{ tenantId: string; writerId: string; entries: Buffer }>(
    prepared('SELECT * FROM take_inboxes($1, $2, $3)', [[...tenants.keys()], ROWS_EACH, BYTES_IN_ALL]),
  );
  for (const { tenantId, writerId, entries } of rows) tenants.get(tenantId)!.add(writerId, entries);
  const isFull = rows.reduce((bytes, { entries }) => bytes + entries.length, 0) >= BYTES_IN_ALL;
  const hasMore = (drained: Drained) => isFull || drained.rows === ROWS_EACH;
  const resumed = await swapIntents(sql, tenants);

  const batches: Batch[] = [];
  for (const [id, drained] of tenants) {
    const { chain, drafts, withPayload } = drained;
    // While the inbox holds more, a dead gateway's last outcomes may still be in it.
    const givesUp = chain.hasAbandoned && !hasMore(drained);
    if (givesUp || withPayload.length > 0) await enterTenantSql(sql, id);
    if (withPayload.length > 0) await storePayloads(sql, id, withPayload);
    const abandoned = givesUp ? await takeAbandoned(sql, id) : [];
    batches.push({ chain, drafts: [...(resumed.get(id) ?? []), ...drafts, ...abandoned] });
  }
  await appendRecords(sql, keyring, batches);
  return [...tenants.values()].some(hasMore);
}
