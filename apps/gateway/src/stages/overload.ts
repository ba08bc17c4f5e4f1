import { Injectable } from '@nestjs/common';
import { OVERLOADED, pass, refuse } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { ByteBudget } from '@sluice/overload';
import type { Cleared, Step, Unburdened } from '../call/call.ts';

/** Keeps a tenant that is past its share of the bytes in flight from beginning more. */
@Injectable()
export class OverloadStage {
  constructor(private readonly budget: ByteBudget) {}

  readonly admit = (call: Cleared): Step<Unburdened> => {
    const tenantId = call.caller.snapshot.id;
    // Built-in tools collect the answers that are in flight, and a handshake has no way to say that it was refused.
    if (
      this.budget.hasRoom(tenantId) ||
      call.responder.hasRoom ||
      call.plan.kind === 'built-in' ||
      call.operation.facts.kind === 'instructions.get'
    )
      return pass(call as Unburdened);
    return this.budget
      .waitForRoom(tenantId, LIMITS.overloadWaitMs)
      .then((hasRoom) => (hasRoom ? pass(call as Unburdened) : refuse(OVERLOADED)));
  };
}
