import { OverrideSpec, VariantSpec } from '@sluice/contracts';
import { readVariant } from '@sluice/tenants';
import type { ConfigSection } from '../writes/config-section.ts';
import type { OverridesService } from './overrides.service.ts';
import type { VariantsService } from './variants.service.ts';

const SERVER_NAME = { server: { select: { name: true } } } as const;

export const overrideSection = (overrides: OverridesService): ConfigSection<OverrideSpec> => ({
  place: 'servers.*.tools.*',
  schema: OverrideSpec,
  permission: 'servers:write',
  async read({ tx, tenant }) {
    const rows = await tx.toolOverride.findMany({ where: { tenantId: tenant.id }, include: SERVER_NAME });
    return rows.map(({ server, tool, spec }) => ({ names: [server.name, tool], spec: OverrideSpec.parse(spec) }));
  },
  put: (caller, [server, tool], spec) => overrides.put(caller, { server: server!, tool: tool! }, spec),
  remove: (caller, [server, tool]) => overrides.remove(caller, { server: server!, tool: tool! }),
});

export const variantSection = (variants: VariantsService): ConfigSection<VariantSpec> => ({
  place: 'servers.*.variants.*',
  schema: VariantSpec,
  permission: 'servers:write',
  async read({ tx, tenant }) {
    const rows = await tx.variant.findMany({ where: { tenantId: tenant.id }, include: SERVER_NAME });
    return rows.map(({ server, name, spec }) => ({ names: [server.name, name], spec: readVariant(spec) }));
  },
  put: (caller, [server, name], spec) => variants.put(caller, { server: server!, name: name! }, spec),
  remove: (caller, [server, name]) => variants.remove(caller, { server: server!, name: name! }),
});
