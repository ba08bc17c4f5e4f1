import { Injectable } from '@nestjs/common';
import { databaseUnavailable, pass, refuse, type Verdict } from '@sluice/admission';
import type { Call, Continued, ForwardPlan, LocalPlan, Outcome, Step, Unrepeated } from '../call/call.ts';
import { callBindingOf } from '../slow/call-binding.ts';
import { ANSWER_GONE, interimOutcome, stillRunning } from '../slow/slow-answers.ts';
import { SlowCallStore } from '../slow/slow-call-store.ts';
import { SlowCallers } from '../slow/slow-callers.ts';
import { WAITING_TIMEOUT_MS } from '../slow/wait-for.ts';
import { Collector } from './collector.ts';

/** Answers the repeat of a slow call with that call's answer, so that nothing runs twice. */
@Injectable()
export class RepeatStage {
  constructor(
    private readonly callers: SlowCallers,
    private readonly store: SlowCallStore,
    private readonly collector: Collector,
  ) {}

  readonly find = (call: Continued): Step<Unrepeated> => {
    const { plan, continuation, caller } = call;
    const maybe =
      plan.kind === 'forward' &&
      plan.toolCall &&
      !continuation &&
      this.callers.mayInclude(caller.credential.principalId);
    if (!maybe) return pass(call as Unrepeated);
    return this.seek(maybe, plan, call).catch((error: unknown) => refuse(databaseUnavailable('repeat', error)));
  };

  private async seek(
    maybe: true | Promise<boolean>,
    forward: ForwardPlan,
    call: Continued,
  ): Promise<Verdict<Unrepeated>> {
    const slow = (await maybe) && (await this.store.findAwaited(callBindingOf(forward, call), call.caller));
    if (!slow) return pass(call as Unrepeated);

    call.record.note({ detail: { continues: slow.admissionId, repeated: true } });
    // The answer is cut and worded for a model, so a script can't have it.
    if (call.script) return refuse(stillRunning(slow));
    const plan: LocalPlan = {
      kind: 'built-in',
      timeoutMs: WAITING_TIMEOUT_MS,
      retrievals: 0,
      run: (admitted) => this.answer(slow.handle, admitted),
    };
    return pass(Object.assign(call as Unrepeated, { plan }));
  }

  private async answer(handle: string, call: Call): Promise<Verdict<Outcome>> {
    const slow = await this.collector.wait(handle, call);
    if (!slow) return refuse(ANSWER_GONE);
    if (slow.status === 'running') return pass(interimOutcome(slow, call.record.id, call));
    return this.collector.collect(slow, call, true);
  }
}
