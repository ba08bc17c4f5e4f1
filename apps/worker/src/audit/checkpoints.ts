import { type ChainHead, CheckpointSigner } from '@sluice/audit';
import type { Checkpoint } from '@sluice/contracts';
import { prepared, type Sql } from '@sluice/database/sql';
import type { Keyring } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';

interface Tenant {
  readonly id: string;
  readonly name: string;
  readonly dataKey: Buffer;
}

/** Signers are kept by tenant, since a data key never changes, and deriving one costs more than a signature. */
const signers = new LRUCache<string, CheckpointSigner>({ maxSize: 10_000, sizeCalculation: () => 1 });

export function signerOf(tenant: Tenant, keyring: Keyring): CheckpointSigner {
  let signer = signers.get(tenant.id);
  if (!signer) signers.set(tenant.id, (signer = new CheckpointSigner(keyring.keysOf(tenant).checkpoints)));
  return signer;
}

/** A record's first checkpoint is stored and given ever after, so that a batch which is sent again is the same message. */
export async function checkpointAt(sql: Sql, keyring: Keyring, tenant: Tenant, record: ChainHead): Promise<Checkpoint> {
  const signed = signerOf(tenant, keyring).sign(tenant, record);
  const place = [tenant.id, record.seq];
  const { rowCount } = await sql.query(
    prepared('INSERT INTO audit_checkpoints VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', [
      ...place,
      JSON.stringify(signed),
    ]),
  );
  if (rowCount === 1) return signed;
  const { rows } = await sql.query<{ body: string }>(
    'SELECT body FROM audit_checkpoints WHERE tenant_id = $1 AND seq = $2',
    place,
  );
  return rows[0] ? (JSON.parse(rows[0].body) as Checkpoint) : signed;
}
