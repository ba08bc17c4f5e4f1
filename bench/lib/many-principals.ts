import { setTimeout as sleep } from 'node:timers/promises';
import { query, type Stack, type TestTenant } from '@sluice/testing';

const WRITES_PER_SECOND = 5;

/**
 * Copies the principal `agent-1` and its key, in the database, since that many requests would take minutes. It must
 * run before the tenant's first call, when no gateway has a snapshot that would miss the copies.
 */
export async function addPrincipals(stack: Stack, tenant: TestTenant, count: number): Promise<void> {
  await query(
    stack.databaseUrl,
    `WITH model AS (SELECT * FROM principals WHERE tenant_id = $1 AND name = 'agent-1'),
     copies AS (
       INSERT INTO principals
       SELECT copy.* FROM model, generate_series(1, $2::int) n, jsonb_populate_record(NULL::principals,
         to_jsonb(model) || jsonb_build_object('id', md5(model.id || '-' || n)::uuid, 'name', 'member-' || n)) copy
       RETURNING id)
     INSERT INTO keys
     SELECT copy.* FROM copies, model JOIN keys ON keys.principal_id = model.id, jsonb_populate_record(NULL::keys,
       to_jsonb(keys) || jsonb_build_object('id', md5('key' || copies.id)::uuid, 'principal_id', copies.id,
         'hash', encode(sha256(copies.id::text::bytea), 'hex'))) copy`,
    [tenant.id, count],
  );
  await query(stack.databaseUrl, 'ANALYZE principals, keys');
}

let writes = 0;

/** Makes a key and changes a principal, in turn and on schedule, and gives the status of each answer. */
export async function keepWriting({ operator }: TestTenant, seconds: number): Promise<number[]> {
  const write = async (count: number) => {
    await sleep((count * 1000) / WRITES_PER_SECOND);
    const path = `principals/member-${(++writes % 100) + 1}`;
    const principal = { kind: 'agent', roles: ['agent-1'], email: `changed-${writes}@example.com` };
    return (await (count % 2 ? operator.send('PUT', path, principal) : operator.send('POST', `${path}/keys`, {})))
      .status;
  };
  return Promise.all(Array.from({ length: Math.ceil(seconds * WRITES_PER_SECOND) }, (_, count) => write(count)));
}
