import { type ChainHead, type Draft, HeadTagger, type SealedRecord, sealRecord, sumUsage } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database/sql';
import type { MasterKeys } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';
import type { Chain } from './chains.ts';

export interface Batch {
  readonly chain: Chain;
  readonly drafts: readonly Draft[];
}

interface SealedBatch extends Batch {
  readonly records: readonly SealedRecord[];
}

/** Taggers are kept by tenant, since a data key never changes, and deriving one costs more than a batch's hashes. */
const taggers = new LRUCache<string, HeadTagger>({ maxSize: 10_000, sizeCalculation: () => 1 });

/** This is the only way to seal records, and takes one batch for each chain. */
export async function appendRecords(sql: Sql, masterKeys: MasterKeys, batches: readonly Batch[]): Promise<void> {
  const sealed = batches.filter(({ drafts }) => drafts.length > 0).map(seal);
  if (sealed.length === 0) return;
  await insertRecords(sql, sealed);

  const heads = sealed.map(({ chain, records }) => {
    const last = records.at(-1)!;
    const tag = taggerOf(chain, masterKeys).tag(last);
    return { tenantId: chain.id, after: chain.seq, seq: last.seq, hash: last.hash, tag };
  });
  const usage = sealed.flatMap(({ chain, drafts }) => sumUsage(chain.id, drafts));
  const lists = [heads, usage, sealed.flatMap(keyUsesOf)].map((rows) => JSON.stringify(rows));
  await sql.query(prepared('SELECT advance_chains($1, $2, $3)', lists));
}

function taggerOf(chain: Chain, masterKeys: MasterKeys): HeadTagger {
  let tagger = taggers.get(chain.id);
  if (!tagger) taggers.set(chain.id, (tagger = new HeadTagger(masterKeys, chain)));
  return tagger;
}

function seal({ chain, drafts }: Batch): SealedBatch {
  let head: ChainHead = chain;
  return { chain, drafts, records: drafts.map((draft) => (head = sealRecord(draft, chain, head))) };
}

async function insertRecords(sql: Sql, batches: readonly SealedBatch[]): Promise<void> {
  const records = batches.flatMap((batch) => batch.records);
  const column = (read: (draft: Draft) => unknown) => records.map(({ draft }) => read(draft));
  await sql.query(
    prepared('SELECT add_records($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)', [
      batches.flatMap(({ chain, drafts }) => drafts.map(() => chain.id)),
      records.map(({ seq }) => seq),
      column(({ id }) => id),
      column(({ time }) => time),
      column(({ kind }) => kind),
      column(({ actor }) => actor.name),
      column(({ server }) => server),
      column(({ tool }) => tool),
      column(({ decision }) => decision),
      column(({ code }) => code),
      column(({ outcome }) => outcome),
      column(({ window }) => window),
      column(({ traceId }) => traceId),
      column(({ detail }) => detail?.run),
      // Escaping each quote for an array literal would cost more than hashing them.
      records.map(({ body }) => body).join('\n'),
    ]),
  );
}

// A key's last use is read from the records, so that a call pays no write of its own for it.
function keyUsesOf({ chain, drafts }: Batch): object[] {
  const lastUse = new Map<string, string>();
  for (const { actor, time } of drafts) if (actor.credential) lastUse.set(actor.credential, time);
  return Array.from(lastUse, ([id, at]) => ({ tenantId: chain.id, id, at }));
}
