import { hash } from 'node:crypto';
import { EndpointSpec, Freeze, TenantLimits, TenantSettings, TrustedIssuerSpec } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { decryptService } from '@sluice/embeddings';
import { compileEndpoint } from '@sluice/policy';
import type { Keyring } from '@sluice/secrets';
import { type AccessRules, readCredential } from '../access/credential.ts';
import { loadAccessRules } from '../access/load-rules.ts';
import type { OperatorTokens } from '../access/operator-tokens.ts';
import { loadCatalog } from './load-catalog.ts';
import type { Snapshot } from './snapshot.ts';
import { ViewCache } from './view-cache.ts';

/** `tx` must be REPEATABLE READ, so that the contents are those of the version. What `previous` still has right is kept. */
export async function loadSnapshot(
  tx: Transaction,
  keyring: Keyring,
  operators: OperatorTokens,
  tenantId: string,
  previous: Snapshot | undefined,
): Promise<Snapshot | undefined> {
  const tenant = await tx.tenant.findUnique({ where: { id: tenantId } });
  if (!tenant) return undefined;
  const settings = TenantSettings.parse(tenant.settings);
  const keys = previous?.keys ?? keyring.keysOf(tenant);
  const endpoints = await tx.endpoint.findMany({ where: { tenantId } });
  const embedder = await tx.embedder.findUnique({ where: { tenantId } });
  const trust = await tx.trustedIssuer.findUnique({ where: { tenantId } });
  const freezes = await tx.freeze.findMany({ where: { tenantId } });
  const rules = await loadAccessRules(tx, tenantId);
  const { servers, catalog } = await loadCatalog(
    { tx, tenantId, keys, maxNameLength: settings.maxNameLength },
    previous,
  );
  const rulesKey = hash('sha256', JSON.stringify([settings, endpoints, [...rules.roles], [...rules.scopes]]));
  const sameViews = previous?.catalog === catalog && previous.views.rulesKey === rulesKey;

  return {
    id: tenant.id,
    name: tenant.name,
    version: tenant.version,
    suspended: tenant.suspended,
    limits: TenantLimits.parse(tenant.limits),
    settings,
    freezes: new Map(freezes.map(({ path, spec }) => [path, Freeze.parse(spec)])),
    keys,
    operators,
    rules,
    ...(await loadCredentials(tx, tenantId, rules)),
    endpoints: new Map(
      endpoints.map(({ name, spec, asWritten }) => [
        name,
        {
          ...compileEndpoint(name, EndpointSpec.parse(spec)),
          asWritten: asWritten ? compileEndpoint(name, EndpointSpec.parse(asWritten)) : undefined,
        },
      ]),
    ),
    servers,
    catalog,
    views: sameViews ? previous.views : new ViewCache(catalog, rulesKey),
    trustedIssuer: trust
      ? { ...TrustedIssuerSpec.parse(trust.spec), jwksUrl: trust.jwksUrl, revision: trust.revision }
      : undefined,
    embedder: embedder ? decryptService(keys, embedder) : undefined,
  };
}

async function loadCredentials(
  tx: Transaction,
  tenantId: string,
  rules: AccessRules,
): Promise<Pick<Snapshot, 'principals' | 'heldKeys' | 'credentials'>> {
  const principals = new Map((await tx.principal.findMany({ where: { tenantId } })).map((row) => [row.id, row]));
  const rows = await tx.key.findMany({
    where: { tenantId, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
  });
  const keys = rows.map((key) => ({ ...key, principal: principals.get(key.principalId)! }));
  return {
    principals,
    heldKeys: new Map(keys.map((key) => [key.id, key])),
    credentials: new Map(
      keys.filter(({ kind }) => kind === 'key').map((key) => [key.hash, readCredential(key, rules)]),
    ),
  };
}
