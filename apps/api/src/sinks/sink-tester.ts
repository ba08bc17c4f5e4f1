import { Injectable } from '@nestjs/common';
import { appendInTransaction, EMPTY_CHAIN, newDraft, sealRecord, SYSTEM } from '@sluice/audit';
import type { AuditRecord, SinkTest } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Keyring } from '@sluice/secrets';
import { decryptSink, openTransport, showable } from '@sluice/sinks';
import type { Actor } from '../auth/actor.ts';
import { readTenant } from '../auth/read-tenant.ts';
import { requireOwnSink } from './sink-rows.ts';

/** Sends one made-up record and says how it went. The sink's place and status stay as they are. */
@Injectable()
export class SinkTester {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
  ) {}

  async test(caller: Actor, name: string): Promise<SinkTest> {
    const tenant = await readTenant(this.database, caller);
    const about = { target: `sinks/${name}`, outcome: 'ok' } as const;
    const row = await this.database.withTenant(tenant.id, async (tx) => {
      const found = await requireOwnSink(tx, caller, name);
      await appendInTransaction(tx, tenant.id, [{ ...newDraft('admin.sink.test', caller), ...about }]);
      return found;
    });
    const target = decryptSink(this.keyring.keysOf(tenant), row);
    // The made-up record's number is 0, which no record of the log has.
    const { body } = sealRecord({ ...newDraft('sink.test', SYSTEM), ...about }, tenant, { ...EMPTY_CHAIN, seq: -1 });
    // A file is only opened: a made-up line would keep it from verifying.
    const records = target.type === 'file' ? [] : [JSON.parse(body) as AuditRecord];

    const startMs = performance.now();
    const transport = openTransport(target, this.egress, row.id);
    const delivery = await transport.send({ records, checkpoints: [] }).finally(() => transport.close());
    const error = delivery.status === 'delivered' ? delivery.rejected[0]?.reason : delivery.error;
    return {
      ok: error === undefined,
      error: error === undefined ? null : showable(error, target),
      durationMs: Math.round(performance.now() - startMs),
    };
  }
}
