import { Injectable } from '@nestjs/common';
import { judge, type PermittedCall, type ToolRequest } from '@sluice/admission';
import { asObject, canonicalJson, paramHeaders, type Reply } from '@sluice/protocol';
import { accountOf } from '../accounts/account-of.ts';
import { Connecting } from '../accounts/connecting.ts';
import { needsClearance } from '../approvals/clearances.ts';
import type { Admission } from '../audit/admission.ts';
import { controlsOf } from '../callers/controls-of.ts';
import type { Exchange } from '../exchange.ts';
import { BigResults } from '../results/big-results.ts';
import { concludeCall } from './conclude-call.ts';
import { type Errand, Errands } from './errands.ts';

/** A call to a server's tool, from the gates to the recorded answer. */
@Injectable()
export class ConnectedCalls {
  constructor(
    private readonly errands: Errands,
    private readonly connecting: Connecting,
    private readonly bigResults: BigResults,
  ) {}

  call(request: ToolRequest, admission: Admission, exchange: Exchange): Promise<Reply> {
    const { view, snapshot } = exchange.caller;
    const { value: call, refusal } = judge(request, view, controlsOf(exchange.caller, exchange.stopped));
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
    if (refusal)
      return refusal.server === undefined
        ? admission.refuse(refusal)
        : this.connecting.refuse(refusal, admission, exchange);
    return this.errands.run(errandOf(call, admission, exchange, this.bigResults), admission, exchange);
  }
}

function errandOf(call: PermittedCall, admission: Admission, exchange: Exchange, bigResults: BigResults): Errand {
  const { definition, server } = call.tool;
  return {
    server: accountOf(exchange.caller, server, call.connection),
    method: 'tools/call',
    params: { name: definition.tool, arguments: call.arguments },
    paramHeaders: paramHeaders(definition.headerParams, call.arguments),
    toClear: needsClearance(call, exchange.caller) ? call : undefined,
    needsTask: asObject(definition.body.execution).taskSupport === 'required',
    conclude: (dispatched) => concludeCall(dispatched, call, admission, exchange, bigResults),
  };
}
