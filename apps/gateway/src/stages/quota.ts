import { Injectable } from '@nestjs/common';
import { databaseUnavailable, pass, refuse, type Verdict } from '@sluice/admission';
import { SnapshotCache } from '@sluice/tenants';
import type { Call, Metered, Step } from '../call/call.ts';
import { StaleSnapshot } from '../model/request-context.ts';
import { RateLimiter } from '../quotas/rate-limiter.ts';

@Injectable()
export class QuotaStage {
  constructor(
    private readonly limiter: RateLimiter,
    private readonly snapshots: SnapshotCache,
  ) {}

  readonly take = (call: Call): Step<Metered> =>
    call.operation.quota === 'call' ? this.takeCall(call) : pass(call as Metered);

  private async takeCall(call: Call): Promise<Verdict<Metered>> {
    const { caller, condition } = call;
    const shortage = await this.limiter.take(caller);
    if (shortage === 'unknown') return refuse(databaseUnavailable('quota'));
    if (shortage) {
      // Such refusals are only counted, so no conditional write would show a raised limit or a revoked key.
      if (condition !== undefined && (await this.snapshots.current(caller.snapshot.name)) !== caller.snapshot)
        throw new StaleSnapshot();
      return refuse(shortage);
    }
    call.undo.push((cause) => cause instanceof StaleSnapshot && this.limiter.charge(caller, -1, 0));
    return pass(call as Metered);
  }
}
