import { Injectable } from '@nestjs/common';
import {
  AUDIT_UNAVAILABLE,
  judge,
  type PermittedCall,
  refusalResult,
  serverBusy,
  type ToolRequest,
} from '@sluice/admission';
import { resultTokens } from '@sluice/ledger';
import { canonicalJson, type JsonObject } from '@sluice/protocol';
import { type Cancellation, overallTimeoutMs } from '@sluice/upstream';
import type { Admission } from '../audit/admission.ts';
import type { Exchange } from '../exchange.ts';
import { concludeCall } from './conclude-call.ts';
import { Dispatcher } from './dispatcher.ts';
import { RunningCalls } from './running-calls.ts';
import { ServerSlots } from './server-slots.ts';

/** A call to a server's tool, from the gates to the recorded answer. */
@Injectable()
export class ConnectedCalls {
  constructor(
    private readonly slots: ServerSlots,
    private readonly running: RunningCalls,
    private readonly dispatcher: Dispatcher,
  ) {}

  call(request: ToolRequest, admission: Admission, exchange: Exchange): Promise<JsonObject> {
    const { view, snapshot } = exchange.caller;
    const { value: call, refusal } = judge(request, view);
    const { draft } = admission;
    admission.arguments = call?.arguments ?? request.arguments ?? {};
    draft.argumentsDigest = snapshot.keys.digests.digest(canonicalJson(admission.arguments));
    const about = call?.tool ?? refusal?.about;
    if (about) {
      draft.server = about.server;
      draft.tool = about.variantOf ?? about.tool;
      draft.definitionHash = about.definition?.hash;
      if (about.variantOf) draft.detail = { variant: about.tool };
    }
    if (refusal) return admission.refuse(refusal);
    return this.running.during(exchange, (cancellation) => this.run(call, admission, exchange, cancellation));
  }

  // The slot comes before the intent, so that a key revoked while its call waits in line is still stopped.
  private async run(
    call: PermittedCall,
    admission: Admission,
    exchange: Exchange,
    cancellation: Cancellation,
  ): Promise<JsonObject> {
    const { caller } = exchange;
    const server = caller.snapshot.servers.get(call.tool.server)!;
    if (!(await this.slots.acquire(server, cancellation))) {
      const busy = serverBusy(server.name, server.options.maxConcurrent);
      return admission.refuse(busy, cancellation.cancelled ? 'call.cancelled' : busy.code);
    }

    let dispatched;
    try {
      const recorded = await admission.begin(overallTimeoutMs(server.options.timeoutMs));
      if (!recorded) return refusalResult(AUDIT_UNAVAILABLE, admission.id);
      dispatched = await this.dispatcher.dispatch(call, server, exchange, cancellation);
    } finally {
      this.slots.release(server);
    }

    const { result, outcome, code } = concludeCall(dispatched, call.tool, caller.view, admission.id);
    await admission.finish({ outcome, code, tokens: resultTokens(result) }, result);
    return result;
  }
}
