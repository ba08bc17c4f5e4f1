import { Injectable } from '@nestjs/common';
import { databaseUnavailable, pass, type Refusal, refuse } from '@sluice/admission';
import { SnapshotCache } from '@sluice/tenants';
import type { Call, Metered, Step } from '../call/call.ts';
import { StaleSnapshot } from '../model/request-context.ts';
import { ListQuota } from '../quotas/list-quota.ts';
import { RateLimiter, type Taking } from '../quotas/rate-limiter.ts';

@Injectable()
export class QuotaStage {
  constructor(
    private readonly limiter: RateLimiter,
    private readonly lists: ListQuota,
    private readonly snapshots: SnapshotCache,
  ) {}

  readonly take = (call: Call): Step<Metered> => {
    if (call.operation.quota !== 'call') return pass(call as Metered);
    const taking = this.limiter.take(call.caller);
    return taking instanceof Promise ? taking.then((taken) => this.goOn(call, taken)) : this.goOn(call, taking);
  };

  /** A list is weighed by its size, so its own method takes it from the quota once that is known. */
  async takeList(call: Call, bytes: number): Promise<Refusal | undefined> {
    const refusal = this.lists.take(call.caller, bytes);
    if (refusal) await this.requireCurrent(call);
    else call.undo.push(() => this.lists.giveBack(call.caller, bytes));
    return refusal;
  }

  private goOn(call: Call, shortage: Taking): Step<Metered> {
    if (shortage === 'unknown') return refuse(databaseUnavailable('quota'));
    if (shortage) return this.requireCurrent(call).then(() => refuse<Metered>(shortage));
    call.undo.push((cause) => cause instanceof StaleSnapshot && this.limiter.charge(call.caller, -1, 0));
    return pass(call as Metered);
  }

  /** A quota's refusals are only counted, so no conditional write would show a raised limit or a revoked key. */
  private async requireCurrent({ caller: { snapshot }, condition }: Call): Promise<void> {
    if (condition !== undefined && (await this.snapshots.current(snapshot.name)) !== snapshot)
      throw new StaleSnapshot();
  }
}
