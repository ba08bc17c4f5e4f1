import { addUsage, type ChainHead, type Draft, type SealedRecord, sealRecord } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { signerOf } from './signers.ts';

export interface ChainTenant {
  readonly id: string;
  readonly name: string;
  readonly dataKey: Buffer;
  readonly settings: unknown;
}

/** A tenant's chain, held for one transaction. The only way in which records are sealed. */
export class LockedChain {
  private constructor(
    private readonly sql: Sql,
    private readonly keyring: Keyring,
    readonly tenant: ChainTenant,
    private head: ChainHead,
  ) {}

  /** Undefined if the tenant is gone or, with `skip`, if another worker has its chain. */
  static async lock(
    sql: Sql,
    keyring: Keyring,
    tenantId: string,
    whenHeld: 'skip' | 'wait',
  ): Promise<LockedChain | undefined> {
    const { rows } = await sql.query<ChainTenant & { seq: string; hash: string }>(
      prepared(
        `SELECT id, name, data_key AS "dataKey", settings, seq, hash FROM audit_heads h JOIN tenants t ON t.id = h.tenant_id
       WHERE t.id = $1 FOR UPDATE OF h ${whenHeld === 'skip' ? 'SKIP LOCKED' : ''}`,
        [tenantId],
      ),
    );
    const [found] = rows;
    return found && new LockedChain(sql, keyring, found, { seq: Number(found.seq), hash: found.hash });
  }

  /** Ends with a checkpoint, so that no record is ever readable without a signature over it. */
  async append(drafts: readonly Draft[]): Promise<void> {
    if (drafts.length === 0) return;
    const { sql, tenant } = this;
    const records = drafts.map((draft) => (this.head = sealRecord(draft, tenant, this.head)));
    await insertRecords(sql, tenant.id, records);
    const checkpoint = signerOf(tenant, this.keyring).sign(tenant, this.head);
    await sql.query(
      prepared(
        `WITH head AS (UPDATE audit_heads SET seq = $2, hash = $3 WHERE tenant_id = $1)
       INSERT INTO audit_checkpoints VALUES ($1, $2, $4)`,
        [tenant.id, checkpoint.seq, checkpoint.hash, JSON.stringify(checkpoint)],
      ),
    );
    await addUsage(sql, tenant.id, drafts);
  }
}

async function insertRecords(sql: Sql, tenantId: string, records: readonly SealedRecord[]): Promise<void> {
  const column = (read: (draft: Draft) => unknown) => records.map(({ draft }) => read(draft));
  // The bodies go as lines of one string: escaping each quote for an array literal would cost more than hashing them.
  await sql.query(
    prepared(
      `WITH added AS (
       INSERT INTO audit_records (tenant_id, seq, id, time, kind, actor, server, tool, decision, code, outcome, window_id, trace_id, run_id, body)
       SELECT $1, * FROM unnest($2::bigint[], $3::uuid[], $4::timestamptz[], $5::text[], $6::text[], $7::text[], $8::text[],
                                $9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[], string_to_array($15, E'\\n'))
       RETURNING seq, time)
     INSERT INTO audit_minutes SELECT $1, date_trunc('minute', time), min(seq), max(seq) FROM added GROUP BY 2
     ON CONFLICT (tenant_id, minute) DO UPDATE SET last_seq = excluded.last_seq`,
      [
        tenantId,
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
        records.map(({ body }) => body).join('\n'),
      ],
    ),
  );
}
