import { Injectable } from '@nestjs/common';
import { isExecutor, type Refusal, refusalResult, unwrap } from '@sluice/admission';
import { recordable } from '@sluice/audit';
import { canonicalJson, type JsonObject, type Reply, RPC_ERROR } from '@sluice/protocol';
import { Snapshots } from '@sluice/tenancy';
import { listingOf } from '@sluice/views';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { STALE_NOTICE } from '../discovery/discovery.ts';
import { type Exchange, StaleSnapshot } from '../exchange.ts';
import { OwnTools } from '../own-tools/own-tools.ts';
import { checkParamHeaders } from '../wire/check-param-headers.ts';
import { toolResultFor } from '../wire/results.ts';
import { ConnectedCalls } from './connected-calls.ts';
import { callOwnTool } from './own-call.ts';
import { Quotas } from './quotas.ts';

/** `tools/call`: takes it from the quota, unwraps it, and hands it to whoever answers that name. */
@Injectable()
export class ToolCalls {
  constructor(
    private readonly audit: AuditLog,
    private readonly quotas: Quotas,
    private readonly connected: ConnectedCalls,
    private readonly ownTools: OwnTools,
    private readonly snapshots: Snapshots,
  ) {}

  async call(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    const { name } = request.params;
    if (typeof name !== 'string') {
      return { error: { code: RPC_ERROR.invalidParams, message: 'params.name must be a string.' } };
    }
    checkParamHeaders(name, exchange);

    const admission = this.audit.open('tool.call', exchange);
    const wrapped = isExecutor(name);
    admission.draft.via = wrapped ? 'execute_tool' : 'direct';
    const shortage = this.quotas.take(caller);
    if (shortage) return { result: await this.turnAway(shortage, admission, exchange) };

    try {
      const result = await this.route(name, admission, exchange);
      this.quotas.charge(caller, 0, admission.tokens);
      return {
        result: toolResultFor(peer, wrapped && !listingOf(caller).collapsed ? withStaleNotice(result) : result),
      };
    } catch (error) {
      if (error instanceof StaleSnapshot) this.quotas.charge(caller, -1, 0);
      throw error;
    }
  }

  private route(name: string, admission: Admission, exchange: Exchange): Promise<JsonObject> {
    const { caller } = exchange;
    const { value: request, refusal } = unwrap(name, exchange.request.params.arguments);
    admission.draft.tool = recordable(request?.name ?? name);
    if (refusal) return admission.refuse(refusal);

    const own = this.ownTools.find(request.name, caller);
    if (!own) return this.connected.call(request, admission, exchange);
    admission.arguments = request.arguments ?? {};
    admission.draft.argumentsDigest = caller.snapshot.keys.digests.digest(canonicalJson(admission.arguments));
    return callOwnTool(own, admission, () => this.ownTools.run(own, request, caller, admission.author));
  }

  /** Counted rather than recorded one by one, so there is no conditional write to show a raised limit or a revoked key. */
  private async turnAway(refusal: Refusal, admission: Admission, exchange: Exchange): Promise<JsonObject> {
    const { snapshot } = exchange.caller;
    if (exchange.condition !== undefined && (await this.snapshots.current(snapshot.name)) !== snapshot) {
      throw new StaleSnapshot();
    }
    const id = this.audit.count(snapshot.id, { ...admission.draft, decision: 'refused', code: refusal.code });
    return refusalResult(refusal, id);
  }
}

// Last, so that a program that reads the first block still finds the tool's own answer there.
function withStaleNotice(result: JsonObject): JsonObject {
  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  return { ...result, content: [...content, { type: 'text', text: STALE_NOTICE }] };
}
