import { TrustedIssuerSpec } from '@sluice/contracts';
import type { ConfigSection } from '../writes/config-section.ts';
import type { TrustedIssuerService } from './trusted-issuer.service.ts';

export const issuerSection = (issuer: TrustedIssuerService): ConfigSection<TrustedIssuerSpec> => ({
  place: 'trustedIssuer',
  schema: TrustedIssuerSpec,
  permission: 'access:write',
  async read({ tx, tenant }) {
    const rows = await tx.trustedIssuer.findMany({ where: { tenantId: tenant.id } });
    return rows.map(({ spec }) => ({ names: [], spec: TrustedIssuerSpec.parse(spec) }));
  },
  put: (caller, _, spec) => issuer.put(caller, spec),
  remove: (caller) => issuer.remove(caller),
});
