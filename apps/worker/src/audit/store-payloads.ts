import type { Entry } from '@sluice/audit';
import type { Sql } from '@sluice/database/sql';

/** An outcome may come twice, and so may its payload. */
export async function storePayloads(sql: Sql, tenantId: string, carrying: readonly Entry[]): Promise<void> {
  await sql.query(
    `INSERT INTO audit_payloads (tenant_id, id, part, sealed)
     SELECT $1, id, part, decode(sealed, 'base64') FROM unnest($2::uuid[], $3::text[], $4::text[]) AS p(id, part, sealed)
     ON CONFLICT DO NOTHING`,
    [
      tenantId,
      carrying.map((entry) => (entry.type === 'outcome' ? entry.id : entry.draft.id)),
      carrying.map(({ payload }) => payload!.part),
      carrying.map(({ payload }) => payload!.base64),
    ],
  );
}
