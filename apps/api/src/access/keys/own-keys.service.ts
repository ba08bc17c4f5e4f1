import { Injectable } from '@nestjs/common';
import { type Key, LIMITS, type NewKey, type OwnKeySpec, type Page, type PageQuery, Problem } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { loadAccessRules, OPERATOR_CREDENTIAL, TenantWriter } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { idAfter, toPage } from '../../http/paging.ts';
import { requireId } from '../../http/params.ts';
import { requirePrincipal } from '../principals/principals.service.ts';
import { insertKey } from './insert-key.ts';
import { checkKey, presentKey } from './keys.service.ts';
import { scopesToGive } from './scopes-to-give.ts';

function whereOf({ tenant, actor }: Actor) {
  const principalId = actor.id ?? OPERATOR_CREDENTIAL.principalId;
  return { tenantId: tenant.id, principalId, kind: 'key', parentId: { not: null } };
}

/**
 * Keys that people make for their own clients. Making one needs no permission, since it gives no more than consent to an
 * OAuth client would: it has no permission, lasts no longer than a grant, and ends with the sign-in that made it.
 */
@Injectable()
export class OwnKeysService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  async list(caller: Actor, query: PageQuery): Promise<Page<Key>> {
    const where = { ...whereOf(caller), id: { gt: idAfter(query) }, expiresAt: { gt: new Date() } };
    const rows = await this.database.readTenant(caller.tenant.id, (tx) =>
      tx.key.findMany({ where, include: { principal: true }, orderBy: { id: 'asc' }, take: query.limit + 1 }),
    );
    return toPage(rows, query, ({ id }) => id, presentKey);
  }

  create(caller: Actor, given: OwnKeySpec): Promise<NewKey> {
    if (caller.actor.kind !== 'user' || !caller.ownsAccounts) {
      const text = 'Only a person who has signed in with a password or by single sign-on can make their own key.';
      throw new Problem('permission.denied', text);
    }
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { tx, tenant } = scope;
      const where = whereOf(caller);
      await tx.key.deleteMany({ where: { ...where, expiresAt: { lt: new Date() } } });
      if ((await tx.key.count({ where })) >= LIMITS.ownKeysPerPrincipal)
        throw new Problem('limit.reached', `You have ${LIMITS.ownKeysPerPrincipal} keys. Revoke one under My access.`);

      const principal = await requirePrincipal(tx, tenant.id, caller.actor.name);
      const scopes = scopesToGive(caller, (await loadAccessRules(tx, tenant.id)).scopes)
        .filter(({ spec }) => !spec.permissions?.length)
        .map(({ name }) => name);
      const expiresAt = new Date(Math.min(Date.now() + LIMITS.grantMs, caller.expiresAt?.getTime() ?? Infinity));
      const spec = { ...given, scopes, expiresAt: expiresAt.toISOString() };
      await checkKey(tx, caller, principal, spec);
      const nature = { kind: 'key', parentId: caller.actor.credential } as const;
      const { key, secret } = await insertKey(tx, principal, spec, caller, nature);
      scope.record('admin.key.create', { target: `keys/${key.id}`, detail: { principal: principal.name, ...spec } });
      return { ...presentKey({ ...key, principal }), secret };
    });
  }

  revoke(caller: Actor, id: string): Promise<void> {
    const where = { ...whereOf(caller), id: requireId('key', id) };
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      if ((await scope.tx.key.deleteMany({ where })).count === 0) throw Problem.notFound('key', id);
      scope.record('admin.key.revoke', { target: `keys/${id}`, detail: { principal: caller.actor.name } });
    });
  }
}
