import type { ServerRow } from '@sluice/database';
import type { Target } from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import { type ChangeScope, decryptServerSecrets, encryptServerSecrets, type ServerSecrets } from '@sluice/tenants';
import { isSameJson } from '../../http/same-json.ts';
import { restartListing } from './retarget.ts';

/** Makes a server's accounts follow a change to its path or template, while it is still the same party. */
export async function retargetConnections(
  scope: ChangeScope,
  keys: TenantKeys,
  { tenantId, id: parentId }: ServerRow,
  resolve: (given: ServerSecrets['given']) => Target | Promise<Target>,
): Promise<void> {
  for (const row of await scope.tx.server.findMany({ where: { tenantId, parentId } })) {
    const before = decryptServerSecrets(keys, row);
    const target = await resolve(before.given);
    if (isSameJson(before.target, target)) continue;
    await restartListing(scope, row);
    const data = { secrets: encryptServerSecrets(keys, row.id, { ...before, target }), targetRevision: scope.version };
    await scope.tx.server.updateMany({ where: { tenantId, id: row.id }, data });
  }
}
