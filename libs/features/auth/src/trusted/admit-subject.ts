import { SYSTEM } from '@sluice/audit';
import { IdentitySpec, type TrustedIssuerSpec } from '@sluice/contracts';
import type { Database } from '@sluice/database';
import type { TenantWriter } from '@sluice/tenants';
import { admitIdentity } from '../identities/admit-identity.ts';
import type { Claims } from '../identities/claims.ts';

/** The id of a verified token's principal, or undefined if it is refused. Only a new principal takes `principalKind`. */
export async function admitSubject(
  { writer, database }: { writer: TenantWriter; database: Database },
  tenantId: string,
  spec: TrustedIssuerSpec,
  claims: Claims,
  sourceIp: string,
): Promise<string | undefined> {
  const { issuer, principalKind: kind } = spec;
  const where = { tenantId, issuer, subject: IdentitySpec.shape.subject.safeParse(claims.sub).data ?? '' };
  const isNewAgent = kind === 'agent' && !(await database.withTenant(tenantId, (tx) => tx.identity.count({ where })));
  const { principal } = await admitIdentity(writer, database, tenantId, issuer, claims, spec, sourceIp);
  if (principal && isNewAgent) {
    const { id, name } = principal;
    await writer.change(tenantId, { ...SYSTEM, sourceIp }, async (scope) => {
      await scope.tx.principal.updateMany({ where: { tenantId, id }, data: { kind, revision: scope.version } });
      scope.record('admin.principal.update', { target: `principals/${name}`, detail: { id, kind } });
    });
  }
  return principal?.id;
}
