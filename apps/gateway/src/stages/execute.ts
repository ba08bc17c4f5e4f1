import { Injectable } from '@nestjs/common';
import { pass, type Verdict } from '@sluice/admission';
import type { Admitted, Executed } from '../call/call.ts';
import { Forwarder } from './forward.ts';

@Injectable()
export class ExecutionStage {
  constructor(private readonly forwarder: Forwarder) {}

  readonly execute = async (call: Admitted): Promise<Verdict<Executed>> => {
    const { plan, record } = call;
    record.ifThrown = { outcome: plan.kind === 'forward' ? 'unknown' : 'error', code: 'internal.error' };
    if (plan.kind === 'forward')
      return pass(Object.assign(call, { execution: await this.forwarder.forward(plan, call) }));
    return (await plan.run(call)).andThen((outcome) =>
      pass<Executed>(Object.assign(call, { execution: { kind: 'local', outcome } as const })),
    );
  };
}
