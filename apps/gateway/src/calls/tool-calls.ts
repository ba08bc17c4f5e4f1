import { Injectable } from '@nestjs/common';
import {
  AUDIT_UNAVAILABLE,
  judge,
  type PermittedCall,
  type Refusal,
  refusalResult,
  serverBusy,
} from '@sluice/admission';
import { recordable } from '@sluice/audit';
import { estimateTokens, resultTokens } from '@sluice/ledger';
import { canonicalJson, type JsonObject, type Reply, RPC_ERROR } from '@sluice/protocol';
import { Snapshots } from '@sluice/tenancy';
import { type Cancellation, overallTimeoutMs } from '@sluice/upstream';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { type Exchange, StaleSnapshot } from '../exchange.ts';
import { checkParamHeaders } from '../wire/check-param-headers.ts';
import { toolResultFor } from '../wire/results.ts';
import { concludeCall } from './conclude-call.ts';
import { Dispatcher } from './dispatcher.ts';
import { Quotas } from './quotas.ts';
import { RunningCalls } from './running-calls.ts';
import { ServerSlots } from './server-slots.ts';

/** `tools/call`, from the rate limit to the recorded answer. */
@Injectable()
export class ToolCalls {
  constructor(
    private readonly audit: AuditLog,
    private readonly quotas: Quotas,
    private readonly slots: ServerSlots,
    private readonly running: RunningCalls,
    private readonly dispatcher: Dispatcher,
    private readonly snapshots: Snapshots,
  ) {}

  async call(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    const { name, arguments: args } = request.params;
    if (typeof name !== 'string')
      return { error: { code: RPC_ERROR.invalidParams, message: 'params.name must be a string.' } };
    checkParamHeaders(name, exchange);

    const admission = this.audit.open('tool.call', exchange);
    admission.draft.via = 'direct';
    const shortage = this.quotas.take(caller);
    if (shortage) return { result: await this.turnAway(shortage, admission, exchange) };

    try {
      const { value: call, refusal } = judge({ name, arguments: args }, caller.view);
      const about = call?.tool ?? refusal?.about;
      Object.assign(admission.draft, {
        server: about?.server,
        tool: about?.tool ?? recordable(name),
        definitionHash: about?.definition?.hash,
        argumentsDigest: caller.snapshot.keys.digests.digest(canonicalJson(call?.arguments ?? args ?? {})),
      });
      const result = refusal
        ? await this.refuse(refusal, admission, exchange)
        : await this.running.during(exchange, (cancellation) => this.run(call, admission, exchange, cancellation));
      return { result: toolResultFor(peer, result) };
    } catch (error) {
      if (error instanceof StaleSnapshot) this.quotas.charge(caller, -1, 0);
      throw error;
    }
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
      return this.refuse(busy, admission, exchange, cancellation.cancelled ? 'call.cancelled' : busy.code);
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
    const tokens = resultTokens(result);
    this.quotas.charge(caller, 0, tokens);
    await admission.finish({ outcome, code, tokens });
    return result;
  }

  private async refuse(
    refusal: Refusal,
    admission: Admission,
    { caller }: Exchange,
    code: string = refusal.code,
  ): Promise<JsonObject> {
    const tokens = estimateTokens(refusal.text);
    const recorded = await admission.record({ decision: 'refused', code, tokens });
    this.quotas.charge(caller, 0, tokens);
    return refusalResult(recorded ? refusal : AUDIT_UNAVAILABLE, admission.id);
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
