import { Injectable } from '@nestjs/common';
import { type OAuthGrant, type Page, type PageQuery, Problem } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { type HeldKey, OPERATOR_CREDENTIAL, TenantWriter } from '@sluice/tenants';
import { presentKey } from '../../access/keys/keys.service.ts';
import type { Actor } from '../../auth/actor.ts';
import { idAfter, toPage } from '../../http/paging.ts';
import { requireId } from '../../http/params.ts';

type Whose = 'all' | 'own';

function whereOf({ tenant, actor }: Actor, whose: Whose) {
  return {
    tenantId: tenant.id,
    kind: 'grant',
    principalId: whose === 'all' ? undefined : (actor.id ?? OPERATOR_CREDENTIAL.principalId),
  };
}

function present(key: HeldKey): OAuthGrant {
  const { label, createdBy: _, ...rest } = presentKey(key);
  return { ...rest, scopes: key.scopes, clientId: key.clientId!, clientName: label! };
}

@Injectable()
export class GrantsService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  async list(caller: Actor, whose: Whose, query: PageQuery): Promise<Page<OAuthGrant>> {
    const where = { ...whereOf(caller, whose), id: { gt: idAfter(query) }, expiresAt: { gt: new Date() } };
    const rows = await this.database.readTenant(caller.tenant.id, (tx) =>
      tx.key.findMany({ where, include: { principal: true }, orderBy: { id: 'asc' }, take: query.limit + 1 }),
    );
    return toPage(rows, query, ({ id }) => id, present);
  }

  revoke(caller: Actor, whose: Whose, id: string): Promise<void> {
    const where = { ...whereOf(caller, whose), id: requireId('grant', id) };
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      if ((await scope.tx.key.deleteMany({ where })).count === 0) throw Problem.notFound('grant', id);
      scope.record('admin.grant.revoke', { target: `grants/${id}` });
    });
  }
}
