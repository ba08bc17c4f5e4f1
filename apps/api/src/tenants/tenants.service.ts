import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { CheckpointSigner } from '@sluice/audit';
import {
  type NewTenant,
  type Page,
  type PageQuery,
  Problem,
  type Tenant,
  type TenantDeletion,
  TenantLimits,
  type TenantPatch,
  type TenantSpec,
} from '@sluice/contracts';
import { Database, isUniqueViolation, type TenantRow, type TenantSummary } from '@sluice/database';
import { Messaging } from '@sluice/messaging';
import { mcpUrl, Settings } from '@sluice/runtime';
import { Keyring } from '@sluice/secrets';
import { insertTenant, OPERATOR_TENANT, TenantWriter } from '@sluice/tenancy';
import type { Actor } from '../auth/actor.ts';
import { ConfigFile } from '../config/config-file.ts';
import { ConfigService } from '../config/config.service.ts';
import { ALWAYS } from '../config/part.ts';
import { keyAfter, nameOf, toPage } from '../http/paging.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { Stored } from '../http/stored.ts';
import { addAdministrator } from './add-administrator.ts';
import { addScopes } from './add-scopes.ts';
import { readTenant, revisionOf } from './read-tenant.ts';

@Injectable()
export class TenantsService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly messaging: Messaging,
    private readonly settings: Settings,
    private readonly config: ConfigService,
  ) {}

  async create(caller: Actor, { name, title = name, limits, config }: TenantSpec): Promise<NewTenant> {
    const file = config === undefined ? undefined : ConfigFile.of(config);
    const id = randomUUID();
    try {
      return await this.writer.change(OPERATOR_TENANT.id, caller, (operator) => {
        operator.record('admin.tenant.create', { target: `tenants/${name}`, detail: { tenantId: id } });
        return operator.alsoIn(
          id,
          async (scope) => {
            await addScopes(scope);
            const { secret, ...made } = await addAdministrator(scope, caller);
            scope.record('admin.tenant.create', { target: `tenants/${name}`, detail: { title, limits, ...made } });
            const inside = { ...caller, tenant: { id, name }, within: scope };
            const applied = file && (await this.config.apply(inside, file, { dryRun: false, prune: false }, ALWAYS));
            return { ...this.present(scope.tenant), adminKey: secret, sinkSecrets: applied?.sinkSecrets };
          },
          (tx) =>
            insertTenant(tx, {
              id,
              name,
              title,
              limits,
              dataKey: this.keyring.masterKeys.newDataKey(id, operator.tenant),
            }),
        );
      });
    } catch (error) {
      throw isUniqueViolation(error) ? Problem.at('name', 'tenant.exists', 'A tenant has this name already.') : error;
    }
  }

  async list(query: PageQuery): Promise<Page<Tenant>> {
    const rows = await this.database.across.listTenants(keyAfter(query), query.limit + 1);
    return toPage(rows, query, nameOf, (row) => this.present(row));
  }

  async get(caller: Actor): Promise<Stored<Tenant>> {
    return this.stored(await readTenant(this.database, caller));
  }

  patch(caller: Actor, patch: TenantPatch, conditions: Preconditions): Promise<Stored<Tenant>> {
    const reserved = (['suspended', 'limits'] as const).find((field) => patch[field] !== undefined);
    if (reserved && !caller.isOperator) throw Problem.at(reserved, 'permission.denied', 'Only the operator sets this.');

    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { tx, tenant } = scope;
      conditions.check(this.stored(tenant));
      if (isSameJson(this.present({ ...tenant, ...patch }), this.present(tenant))) return this.stored(tenant);
      scope.record('admin.tenant.update', { target: `tenants/${tenant.name}`, detail: patch });
      return this.stored(await tx.tenant.update({ where: { id: tenant.id }, data: patch }));
    });
  }

  /** The tenant's log goes with it, so the operator's log keeps what verifies an export: the last checkpoint, and its key. */
  async remove(caller: Actor, { exportedThrough }: TenantDeletion, conditions: Preconditions): Promise<void> {
    const { id, name } = caller.tenant;
    await this.writer.change(OPERATOR_TENANT.id, caller, async (operator) => {
      const head = await operator.alsoIn(id, async ({ tx, tenant }) => {
        conditions.check(this.stored(tenant));
        const [end] = await tx.$queryRaw<[{ seq: number; hash: string }]>`
          SELECT seq::float8, hash FROM audit_heads WHERE tenant_id = ${id}::uuid FOR UPDATE`;
        const where = { tenantId: id };
        const unsealed = (await tx.auditInbox.count({ where })) + (await tx.auditIntent.count({ where })) > 0;
        if (exportedThrough !== undefined && (unsealed || end.seq > exportedThrough)) {
          throw Problem.at(
            'exportedThrough',
            'precondition.failed',
            'The audit log has newer records. Suspend the tenant, and export again.',
          );
        }
        await tx.$executeRaw`SELECT erase_tenant()`;
        const signer = new CheckpointSigner(this.keyring.keysOf(tenant).checkpoints);
        return { ...end, unsealed, checkpoint: signer.sign(tenant, end), publicKey: signer.pem };
      });
      operator.record('admin.tenant.delete', { target: `tenants/${name}`, detail: { tenantId: id, ...head } });
    });
    this.messaging.publish('tenant.changed', { tenantId: id, name });
  }

  private stored(row: TenantRow): Stored<Tenant> {
    const tenant = this.present(row);
    return new Stored(tenant, revisionOf(tenant));
  }

  private present({ id, name, title, suspended, limits, createdAt }: TenantSummary): Tenant {
    const url = mcpUrl(this.settings, name);
    return {
      id,
      name,
      title,
      mcpUrl: url,
      suspended,
      limits: TenantLimits.parse(limits),
      createdAt: createdAt.toISOString(),
    };
  }
}
