import {
  type Endpoint,
  EndpointSpec,
  type FieldError,
  Problem,
  type Role,
  RoleSpec,
  type Scope,
  ScopeSpec,
} from '@sluice/contracts';
import type { Prisma, Transaction } from '@sluice/database';
import { expandPermissions, faultsOfRules } from '@sluice/policy';
import { mcpUrl, type Settings } from '@sluice/runtime';
import type { ChangeScope } from '@sluice/tenancy';
import { type Actor, requireOwnPermissions } from '../../auth/actor.ts';
import type { byName } from '../../http/paging.ts';

export interface RuleRow {
  readonly name: string;
  readonly spec: unknown;
  readonly revision: number;
}

type Identity = { tenantId: string; name: string };
type Content = { spec: Prisma.InputJsonObject; revision: number };

/** What the tables of roles, scopes and endpoints have in common. */
interface RuleTable {
  findMany(args: ReturnType<typeof byName> | { where: { tenantId: string } }): Promise<RuleRow[]>;
  findFirst(args: { where: Identity }): Promise<RuleRow | null>;
  upsert(args: { where: { tenantId_name: Identity }; create: Identity & Content; update: Content }): Promise<RuleRow>;
  deleteMany(args: { where: Identity }): Promise<unknown>;
}

/** All that differs between a role, a scope and an endpoint, each of which is a named document. */
export interface RuleKind<Spec, Body> {
  readonly noun: string;
  table(tx: Transaction): RuleTable;
  present(row: RuleRow, caller: Actor, settings: Settings): Body;
  /** What its schema can't say. */
  faultsOf?(spec: Spec): FieldError[];
  authorize?(caller: Actor, spec: Spec, isReplacing: boolean): void;
  afterDelete?(scope: ChangeScope, name: string): Promise<unknown>;
}

export const ROLES: RuleKind<RoleSpec, Role> = {
  noun: 'role',
  table: (tx) => tx.role,
  present: ({ name, spec }) => ({ name, ...RoleSpec.parse(spec) }),
  faultsOf: faultsOfRules,
  authorize: (caller, spec) => requireOwnPermissions(caller, 'permissions', expandPermissions(spec.permissions)),
  // A later role of the same name must not find holders waiting for it.
  afterDelete: ({ tx, tenant, version }, name) => tx.$executeRaw`
    UPDATE principals SET roles = array_remove(roles, ${name}), revision = ${version}
    WHERE tenant_id = ${tenant.id}::uuid AND ${name} = ANY (roles)`,
};

export const SCOPES: RuleKind<ScopeSpec, Scope> = {
  noun: 'scope',
  table: (tx) => tx.scope,
  present: ({ name, spec }) => ({ name, ...ScopeSpec.parse(spec) }),
  authorize(caller, spec, isReplacing) {
    // Not only its own: a key could make a child with fewer scopes, and have the child widen the others.
    if (caller.scopes && isReplacing) {
      throw Problem.at('name', 'permission.escalation', 'Only a key without scopes may change a scope.');
    }
    requireOwnPermissions(caller, 'permissions', expandPermissions(spec.permissions));
  },
  afterDelete: ({ tx, tenant }, name) => tx.$executeRaw`
    UPDATE keys SET scopes = array_remove(scopes, ${name}) WHERE tenant_id = ${tenant.id}::uuid AND ${name} = ANY (scopes)`,
};

export const ENDPOINTS: RuleKind<EndpointSpec, Endpoint> = {
  noun: 'endpoint',
  table: (tx) => tx.endpoint,
  present: ({ name, spec }, { tenant }, settings) => ({
    name,
    url: mcpUrl(settings, tenant.name, name),
    ...EndpointSpec.parse(spec),
  }),
  afterDelete: ({ tx, tenant }, name) => tx.key.deleteMany({ where: { tenantId: tenant.id, endpoint: name } }),
};
