import { Injectable } from '@nestjs/common';
import { type ApprovedDefinitions, type Definition, Problem, type ServerApproval } from '@sluice/contracts';
import type { DefinitionRow, ServerRow } from '@sluice/database';
import {
  type ChangeScope,
  rememberRemoved,
  supersedeUnlisted,
  TenantWriter,
  touchCatalog,
  watchingVariants,
} from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { requireServer } from '../servers/server-rows.ts';
import { presentDefinition, requireDefinition } from './definition-rows.ts';

type Verdict = 'approved' | 'rejected';
type Decided = Pick<DefinitionRow, 'id' | 'kind' | 'tool' | 'hash'>;

@Injectable()
export class ReviewsService {
  constructor(private readonly writer: TenantWriter) {}

  /** An id stands for one text, so a reviewer can decide only on what they saw. */
  decide(caller: Actor, id: string, verdict: Verdict): Promise<Definition> {
    requirePerson(caller);
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const row = await requireDefinition(scope.tx, caller.tenant.id, id);
      if (row.status === 'superseded') {
        throw new Problem('definition.superseded', 'The server no longer lists this version. Review its newest.');
      }
      if (row.verdict === verdict) return presentDefinition(row);
      if (row.status === 'approved' && row.kind === 'tool') {
        await rememberRemoved(scope, row.server, ({ definition }) => definition.hash === row.hash);
      }
      await watchingVariants(scope, row.server, () => apply(scope, caller, row.server, [row], verdict));
      return presentDefinition(await requireDefinition(scope.tx, caller.tenant.id, id));
    });
  }

  approveServer(caller: Actor, name: string, { ids }: ServerApproval): Promise<ApprovedDefinitions> {
    requirePerson(caller);
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const server = await requireServer(scope.tx, caller.tenant.id, name);
      const rows = await scope.tx.$queryRaw<(Decided & { status: string })[]>`
        SELECT id, kind, tool, hash, status FROM definitions WHERE tenant_id = ${server.tenantId}::uuid
          AND server_id = ${server.id}::uuid AND id = ANY (${ids}::uuid[]) AND status <> 'superseded'`;
      const held = rows.filter(({ status }) => status === 'held');
      if (held.length > 0) await watchingVariants(scope, server, () => apply(scope, caller, server, held, 'approved'));
      const live = new Set(rows.map(({ id }) => id));
      return { approved: held.length, superseded: ids.filter((id) => !live.has(id.toLowerCase())) };
    });
  }
}

/** Without this check, a model could approve the definitions that instruct it. */
function requirePerson({ actor }: Actor): void {
  if (actor.kind === 'agent') throw new Problem('permission.denied', 'Only a user or the operator may review.');
}

async function apply(
  scope: ChangeScope,
  { actor }: Actor,
  server: ServerRow,
  rows: readonly Decided[],
  verdict: Verdict,
): Promise<void> {
  const { tx } = scope;
  const ids = rows.map(({ id }) => id);
  if (verdict === 'approved') await retireStandIns(scope, server, ids);
  await tx.$executeRaw`
    UPDATE definitions SET status = ${verdict}, verdict = ${verdict}, decided_by = ${actor.name},
      meanwhile = CASE WHEN ${verdict} = 'rejected' THEN coalesce(meanwhile, 'hidden') END
    WHERE tenant_id = ${server.tenantId}::uuid AND id = ANY (${ids}::uuid[])`;
  const hashes = rows.map(({ hash }) => hash);
  await (verdict === 'rejected'
    ? tx.$executeRaw`
        INSERT INTO rejections SELECT ${server.tenantId}::uuid, ${server.name}, unnest(${hashes}::text[]), ${actor.name}
        ON CONFLICT (tenant_id, server, hash) DO UPDATE SET decided_by = excluded.decided_by`
    : tx.$executeRaw`
        DELETE FROM rejections
        WHERE tenant_id = ${server.tenantId}::uuid AND server = ${server.name} AND hash = ANY (${hashes}::text[])`);
  await supersedeUnlisted(tx, server);
  await touchCatalog(scope, server.id);
  for (const { id, kind, tool, hash } of rows) {
    // The name is the server's own text, so it stays out of the fields that `sluice_query_audit` shows a model.
    scope.record(`admin.definition.${verdict === 'approved' ? 'approve' : 'reject'}`, {
      target: `definitions/${id}`,
      server: server.name,
      detail: { kind, name: tool, hash },
    });
  }
}

/** Each account that lists one of these drops the approved version that it kept meanwhile. */
async function retireStandIns({ tx }: ChangeScope, { tenantId, id }: ServerRow, ids: readonly string[]): Promise<void> {
  await tx.$executeRaw`
    WITH retired AS (
      SELECT l.server_id, array_agg(old.hash) AS hashes
      FROM listings l JOIN servers s ON (s.tenant_id, s.id) = (l.tenant_id, l.server_id), unnest(l.listed) listed (hash)
      JOIN definitions new ON (new.tenant_id, new.server_id, new.hash) = (${tenantId}::uuid, ${id}::uuid, listed.hash)
      JOIN definitions old ON (old.tenant_id, old.server_id, old.kind, old.tool) = (new.tenant_id, new.server_id, new.kind, new.tool)
      WHERE s.tenant_id = ${tenantId}::uuid AND ${id}::uuid IN (s.id, s.parent_id)
        AND new.id = ANY (${ids}::uuid[]) 
        AND old.id <> new.id AND (old.status = 'approved' OR s.owner_id = ANY (old.first_listers) AND old.status = 'held')
      GROUP BY l.server_id)
    UPDATE listings l SET listed = ARRAY(SELECT unnest(listed) EXCEPT SELECT unnest(hashes)),
                          suspended = ARRAY(SELECT unnest(suspended) EXCEPT SELECT unnest(hashes))
    FROM retired WHERE l.tenant_id = ${tenantId}::uuid AND l.server_id = retired.server_id`;
}
