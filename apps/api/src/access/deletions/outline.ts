import { loadProvider } from '@sluice/auth';
import { type ClaimMapping, type OverrideSpec, TrustedIssuerSpec } from '@sluice/contracts';
import type { Keyring } from '@sluice/secrets';
import type { ChangeScope } from '@sluice/tenants';
import type { Gone, SharedConnection } from '../references/without-references.ts';

/** What a deletion can take away that restricts or is named. It holds no definition and no principal, so it is quick to read. */
export interface Outline {
  /** The rules' specs as they are stored, by name. */
  readonly roles: ReadonlyMap<string, unknown>;
  readonly scopes: ReadonlySet<string>;
  /** The mappings of the identity provider and of the trusted issuer. */
  readonly mappings: readonly (ClaimMapping & { readonly issuer: string; readonly source: string })[];
  /** Whether each server has any connection. */
  readonly servers: ReadonlyMap<string, boolean>;
  /** These three are keyed by `server/name`. */
  readonly connections: ReadonlyMap<string, SharedConnection>;
  readonly variants: ReadonlySet<string>;
  readonly overrides: ReadonlyMap<string, Pick<OverrideSpec, 'disabled' | 'effect'>>;
}

interface Rows {
  readonly roles: [name: string, spec: unknown][];
  readonly scopes: string[];
  readonly servers: [name: string, isConnected: boolean][];
  readonly connections: SharedConnection[];
  readonly variants: string[];
  readonly overrides: [path: string, spec: OverrideSpec][];
}

export async function readOutline({ tx, tenant: { id } }: ChangeScope, keyring: Keyring): Promise<Outline> {
  // The rows come as one text, which parses many times faster than the client maps as many rows.
  const [{ json }] = await tx.$queryRaw<[{ json: string }]>`
    WITH own AS (SELECT id, name, parent_id, owner_id FROM servers WHERE tenant_id = ${id}::uuid)
    SELECT json_build_object(
      'roles', ARRAY(SELECT json_build_array(name, spec) FROM roles WHERE tenant_id = ${id}::uuid),
      'scopes', ARRAY(SELECT name FROM scopes WHERE tenant_id = ${id}::uuid),
      'servers', ARRAY(SELECT json_build_array(name, id IN (SELECT parent_id FROM own WHERE parent_id IS NOT NULL))
        FROM own WHERE parent_id IS NULL),
      'connections', ARRAY(SELECT json_build_object('server', s.name, 'name', split_part(c.name, '/', -1))
        FROM own c JOIN own s ON s.id = c.parent_id WHERE c.owner_id IS NULL),
      'variants', ARRAY(SELECT s.name || '/' || v.name
        FROM variants v JOIN own s ON s.id = v.server_id WHERE v.tenant_id = ${id}::uuid),
      'overrides', ARRAY(SELECT json_build_array(s.name || '/' || o.tool, o.spec - 'description')
        FROM tool_overrides o JOIN own s ON s.id = o.server_id WHERE o.tenant_id = ${id}::uuid))::text AS json`;
  const rows = JSON.parse(json) as Rows;
  const provider = await loadProvider(tx, keyring, id);
  const trust = await tx.trustedIssuer.findUnique({ where: { tenantId: id } });
  return {
    roles: new Map(rows.roles),
    scopes: new Set(rows.scopes),
    mappings: [
      ...(provider ? [{ ...provider.settings, source: 'the identity provider' }] : []),
      ...(trust ? [{ ...TrustedIssuerSpec.parse(trust.spec), source: 'the trusted issuer' }] : []),
    ],
    servers: new Map(rows.servers),
    connections: new Map(rows.connections.map((each) => [`${each.server}/${each.name}`, each])),
    variants: new Set(rows.variants),
    overrides: new Map(rows.overrides),
  };
}

export interface Deleted extends Gone {
  readonly roles: ReadonlySet<string>;
  readonly scopes: ReadonlySet<string>;
  /** The deleted overrides that turned a tool off or set its effect, on servers that are left. */
  readonly overrides: Outline['overrides'];
  /** The servers that have lost their last connection. */
  readonly disconnected: readonly string[];
}

export function deletedBetween(before: Outline, after: Outline): Deleted {
  const missing = (kind: Exclude<keyof Outline, 'mappings'>) =>
    [...before[kind].keys()].filter((key) => !after[kind].has(key));
  const below = (kind: 'connections' | 'variants' | 'overrides') =>
    missing(kind).filter((path) => after.servers.has(path.split('/', 1)[0]!));
  const overrides = below('overrides').map((path) => [path, before.overrides.get(path)!] as const);
  return {
    roles: new Set(missing('roles')),
    scopes: new Set(missing('scopes')),
    servers: new Set(missing('servers')),
    variants: new Set(below('variants')),
    connections: below('connections').map((path) => before.connections.get(path)!),
    overrides: new Map(overrides.filter(([, { disabled, effect }]) => disabled === true || effect !== undefined)),
    disconnected: [...before.servers].flatMap(([name, had]) => (had && after.servers.get(name) === false ? name : [])),
  };
}
