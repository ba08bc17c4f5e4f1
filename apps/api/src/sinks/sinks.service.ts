import { Injectable } from '@nestjs/common';
import {
  type Page,
  type PageQuery,
  Problem,
  type RejectedQuery,
  type RejectedRecord,
  type Sink,
  SinkOptions,
  type SinkSpec,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';
import { type Actor, requireOwnPermissions } from '../auth/actor.ts';
import { readTenant } from '../auth/read-tenant.ts';
import { byName, nameOf, toPage } from '../http/paging.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { Versioned } from '../http/versioned.ts';
import { saveSink } from './save-sink.ts';
import { findSink, presentSink, requireOwnSink, requireRightTo, requireSink } from './sink-rows.ts';

@Injectable()
export class SinksService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
  ) {}

  async list(caller: Actor, query: PageQuery): Promise<Page<Sink>> {
    const keys = this.keyring.keysOf(await readTenant(this.database, caller));
    return this.database.readTenant(caller.tenant.id, async (tx) => {
      const sinks: Sink[] = [];
      for (const row of await tx.sink.findMany(byName(caller.tenant.id, query))) {
        sinks.push(await presentSink(tx, keys, row));
      }
      return toPage(sinks, query, nameOf, (sink) => sink);
    });
  }

  async get(caller: Actor, name: string): Promise<Versioned<Sink>> {
    const keys = this.keyring.keysOf(await readTenant(this.database, caller));
    return this.database.readTenant(caller.tenant.id, async (tx) => {
      const row = await requireSink(tx, caller.tenant.id, name);
      return new Versioned(await presentSink(tx, keys, row), row.revision);
    });
  }

  async put(caller: Actor, name: string, spec: SinkSpec, conditions: Preconditions): Promise<Versioned<Sink>> {
    // Whoever chooses where the log goes can read it there.
    requireOwnPermissions(caller, 'url', ['audit:read']);
    requireRightTo(caller, spec);
    const objection = spec.type !== 'file' && (await this.egress.objectionTo(new URL(spec.url)));
    if (objection) throw Problem.at('url', 'egress.denied', objection);

    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const current = await findSink(scope.tx, tenantId, name);
      if (current) requireRightTo(caller, SinkOptions.parse(current.options));
      conditions.check(current);
      const keys = this.keyring.keysOf(scope.tenant);
      const secret = await saveSink(scope, { name, spec, current, keys });
      const row = await requireSink(scope.tx, tenantId, name);
      return new Versioned({ ...(await presentSink(scope.tx, keys, row)), secret }, row.revision, !current);
    });
  }

  remove(caller: Actor, name: string, conditions: Preconditions): Promise<void> {
    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const current = await requireOwnSink(scope.tx, caller, name);
      conditions.check(current);
      await scope.tx.sink.deleteMany({ where: { tenantId, name } });
      const detail = { deliveredSeq: Number(current.deliveredSeq) };
      scope.record('admin.sink.delete', { target: `sinks/${name}`, detail });
    });
  }

  rejected(caller: Actor, name: string, { cursor = 0, limit }: RejectedQuery): Promise<Page<RejectedRecord>> {
    const tenantId = caller.tenant.id;
    return this.database.readTenant(tenantId, async (tx) => {
      const { id: sinkId } = await requireSink(tx, tenantId, name);
      const rows = await tx.sinkRejection.findMany({
        where: { tenantId, sinkId, seq: { gt: cursor } },
        orderBy: { seq: 'asc' },
        take: limit + 1,
      });
      const items = rows.slice(0, limit).map(({ seq, recordId, kind, reason, rejectedAt }) => ({
        seq: Number(seq),
        id: recordId,
        kind,
        reason,
        rejectedAt: rejectedAt.toISOString(),
      }));
      return { items, nextCursor: rows.length > limit ? String(items.at(-1)!.seq) : null };
    });
  }
}
