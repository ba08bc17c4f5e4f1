import { Injectable } from '@nestjs/common';
import { Problem, type Viewpoint } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { accessKeyOf, accessOf, type Snapshot, SnapshotCache } from '@sluice/tenants';
import type { Viewer } from '@sluice/tool-lists';
import type { Actor } from '../../auth/actor.ts';

/** Finds the view that the gateway would give a principal. */
@Injectable()
export class ViewResolver {
  constructor(
    private readonly database: Database,
    private readonly snapshots: SnapshotCache,
  ) {}

  async snapshotOf({ tenant }: Actor): Promise<Snapshot> {
    const snapshot = await this.snapshots.current(tenant.name);
    if (snapshot?.id !== tenant.id) throw Problem.notFound('tenant', tenant.name);
    return snapshot;
  }

  async resolve(
    caller: Actor,
    { principal: name, scopes, endpoint }: Viewpoint,
  ): Promise<Viewer & { readonly disabled: boolean }> {
    const snapshot = await this.snapshotOf(caller);
    const principal = await this.database.withTenant(snapshot.id, (tx) =>
      tx.principal.findFirst({ where: { tenantId: snapshot.id, name } }),
    );
    if (!principal) throw unknown('principal', 'principal', name);
    const missing = scopes?.find((scope) => !snapshot.rules.scopes.has(scope));
    if (missing) throw unknown('scopes', 'scope', missing);
    const rule = endpoint === undefined ? undefined : snapshot.endpoints.get(endpoint);
    if (endpoint !== undefined && !rule) throw unknown('endpoint', 'endpoint', endpoint);

    const { roles, disabled } = principal;
    // The view is cached with the gateway's own, so its rules must be the snapshot's and no newer.
    const view = await snapshot.views.of(
      {
        access: { ...accessOf(snapshot.rules, roles, scopes), accountOwner: principal.id },
        accessKey: accessKeyOf(roles, scopes),
      },
      rule,
    );
    return { snapshot, view, disabled };
  }
}

function unknown(field: string, noun: string, name: string): Problem {
  return Problem.at(field, 'reference.unknown', `There is no ${noun} "${name}".`);
}
