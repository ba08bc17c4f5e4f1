import { Injectable } from '@nestjs/common';
import { isExecutor, unwrap } from '@sluice/admission';
import { canonicalJson, type JsonObject, type Reply } from '@sluice/protocol';
import { listingOf, RUN_CODE } from '@sluice/tool-lists';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { recordableName } from '../audit/without-credentials.ts';
import { CodeRuns } from '../code/code-runs.ts';
import { STALE_NOTICE } from '../discovery/discovery.ts';
import type { Exchange } from '../exchange.ts';
import { OwnTools } from '../own-tools/own-tools.ts';
import { WindowCharges } from '../windows/window-charges.ts';
import { checkParamHeaders } from '../wire/check-param-headers.ts';
import { invalidParams, isComplete, toolResultFor } from '../wire/results.ts';
import { ConnectedCalls } from './connected-calls.ts';
import { Meter } from './meter.ts';
import { callOwnTool } from './own-call.ts';

/** `tools/call`: takes it from the quota, unwraps it, and hands it to whoever answers that name. */
@Injectable()
export class ToolCalls {
  constructor(
    private readonly audit: AuditLog,
    private readonly meter: Meter,
    private readonly connected: ConnectedCalls,
    private readonly ownTools: OwnTools,
    private readonly codeRuns: CodeRuns,
    private readonly charges: WindowCharges,
  ) {}

  async call(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    const { name } = request.params;
    if (typeof name !== 'string') return invalidParams('params.name must be a string.');
    checkParamHeaders(name, exchange);

    const admission = this.audit.open('tool.call', exchange);
    const wrapped = isExecutor(name);
    admission.draft.via = wrapped ? 'execute_tool' : 'direct';
    const reply = await this.meter.around(admission, exchange, () => this.route(name, admission, exchange));
    const { result } = reply;
    if (!result || !isComplete(result)) return reply;
    return { result: toolResultFor(peer, wrapped && !listingOf(caller).searches ? withStaleNotice(result) : result) };
  }

  private route(name: string, admission: Admission, exchange: Exchange): Promise<Reply> {
    const { caller } = exchange;
    const { value: request, refusal } = unwrap(name, exchange.request.params.arguments);
    admission.draft.tool = recordableName(caller, request?.name ?? name);
    if (refusal) return admission.refuse(refusal);

    const own = this.ownTools.find(request.name, caller);
    if (!own) return this.connected.call(request, admission, exchange);
    admission.arguments = request.arguments ?? {};
    admission.draft.argumentsDigest = caller.snapshot.keys.digests.digest(canonicalJson(admission.arguments));
    if (own === RUN_CODE) return this.codeRuns.run(request, admission, exchange);
    const charge = this.charges.of(admission, exchange, 0);
    return callOwnTool(own, admission, charge, () => this.ownTools.run(own, request, caller, admission.author));
  }
}

// Last, so that a program that reads the first block still finds the tool's own answer there.
function withStaleNotice(result: JsonObject): JsonObject {
  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  return { ...result, content: [...content, { type: 'text', text: STALE_NOTICE }] };
}
