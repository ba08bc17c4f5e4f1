import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { AUDIT_UNAVAILABLE, type Refusal } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import type { Reply } from '@sluice/protocol';
import { Snapshots } from '@sluice/tenants';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { type Exchange, StaleSnapshot } from '../exchange.ts';
import { Quotas } from './quotas.ts';

/** Takes an admission from its caller's quota, and charges the tokens of its answer. */
@Injectable()
export class Meter {
  constructor(
    private readonly audit: AuditLog,
    private readonly quotas: Quotas,
    private readonly snapshots: Snapshots,
  ) {}

  async around(admission: Admission, exchange: Exchange, answer: () => Promise<Reply>): Promise<Reply> {
    const { caller } = exchange;
    const shortage = await this.quotas.take(caller);
    if (shortage === 'unknown') return admission.refuse(AUDIT_UNAVAILABLE);
    if (shortage) return this.turnAway(shortage, admission, exchange);
    try {
      const reply = await answer();
      await this.quotas.charge(caller, 0, admission.tokens);
      return reply;
    } catch (error) {
      if (error instanceof StaleSnapshot) await this.quotas.charge(caller, -1, 0);
      throw error;
    }
  }

  /** Counted rather than recorded one by one, so there is no conditional write to show a raised limit or a revoked key. */
  private async turnAway(refusal: Refusal, admission: Admission, exchange: Exchange): Promise<Reply> {
    const { snapshot } = exchange.caller;
    if (exchange.condition !== undefined && (await this.snapshots.current(snapshot.name)) !== snapshot) {
      throw new StaleSnapshot();
    }
    const detail = { run: exchange.run };
    const { id, count } = this.audit.count(snapshot.id, {
      ...admission.draft,
      decision: 'refused',
      code: refusal.code,
      detail,
    });
    // A caller that retries at once would otherwise take more of the gateway refused than it did admitted.
    if (count > LIMITS.promptRefusalsPerSecond) await sleep(LIMITS.refusalDelayMs * (0.5 + Math.random() / 2));
    return admission.replyFor(refusal, id);
  }
}
