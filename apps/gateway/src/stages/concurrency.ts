import { Injectable } from '@nestjs/common';
import { pass, refuse, SANDBOX_BUSY, serverBusy, type Verdict } from '@sluice/admission';
import { Sandbox } from '@sluice/sandbox';
import type { Executed, Slotted, Step, Unburdened } from '../call/call.ts';
import { ServerSlots } from '../quotas/server-slots.ts';
import { RunningCalls } from '../sessions/running-calls.ts';

/** Caps the calls that this gateway has at each server, and its scripts. A call that has a slot, or waits for one, can be cancelled. */
@Injectable()
export class ConcurrencyStage {
  constructor(
    private readonly servers: ServerSlots,
    private readonly running: RunningCalls,
    private readonly sandbox: Sandbox,
  ) {}

  readonly acquire = (call: Unburdened): Step<Slotted> => {
    const { plan, caller, undo } = call;
    if (plan.kind === 'ready' || plan.kind === 'built-in')
      return pass(Object.assign(call, { slot: undefined, signal: undefined }));

    const { signal, end } = this.running.begin(call);
    const server = plan.kind === 'forward' ? plan.server : undefined;
    const take = (granted: boolean): Verdict<Slotted> => {
      const slot = undo.push(() => {
        end();
        if (granted && server) this.servers.release(server);
        else if (granted) this.sandbox.release(caller.snapshot.id);
      });
      if (granted) return pass(Object.assign(call, { slot, signal }));
      if (!server) return refuse(SANDBOX_BUSY);
      return refuse({
        ...serverBusy(server.name, server.options.maxConcurrent),
        recordedAs: signal.aborted ? 'call.cancelled' : undefined,
      });
    };
    const granted = server ? this.servers.acquire(server, signal) : this.sandbox.acquire(caller.snapshot.id);
    return granted instanceof Promise ? granted.then(take) : take(granted);
  };

  readonly release = (call: Executed): Step<Executed> => {
    call.slot?.run();
    return pass(call);
  };
}
