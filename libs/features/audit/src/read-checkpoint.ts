import type { Checkpoint } from '@sluice/contracts';
import type { Sql } from '@sluice/database';

/** The newest checkpoint in a range of sequence numbers. Every batch that is sealed ends with one. */
export async function readCheckpoint(
  sql: Sql,
  tenantId: string,
  { after = 0, through = Number.MAX_SAFE_INTEGER } = {},
): Promise<Checkpoint | undefined> {
  const { rows } = await sql.query<{ body: string }>(
    'SELECT body FROM audit_checkpoints WHERE tenant_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq DESC LIMIT 1',
    [tenantId, after, through],
  );
  return rows[0] && (JSON.parse(rows[0].body) as Checkpoint);
}
