import { Injectable } from '@nestjs/common';
import { unknownTool } from '@sluice/admission';
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  type Reply,
  stringifyJson,
  tryParseJson,
} from '@sluice/protocol';
import type { KnownCredentials } from '@sluice/redaction';
import type { CallAnswer, ScriptCall } from '@sluice/sandbox';
import { listingOf } from '@sluice/tool-lists';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { recordableName } from '../audit/without-credentials.ts';
import type { Caller } from '../callers/caller.ts';
import { Callers } from '../callers/callers.ts';
import { withFreshCaller } from '../callers/with-fresh-caller.ts';
import { ConnectedCalls } from '../calls/connected-calls.ts';
import { Meter } from '../calls/meter.ts';
import type { Exchange } from '../exchange.ts';
import { isComplete } from '../wire/results.ts';
import { exposedNameOf } from './script-names.ts';

export interface InnerAnswer extends CallAnswer {
  readonly admission: Admission;
}

/** A script's calls. Each is an admission of its own, judged by the tenant as it is by then. */
@Injectable()
export class InnerCalls {
  constructor(
    private readonly audit: AuditLog,
    private readonly callers: Callers,
    private readonly meter: Meter,
    private readonly connected: ConnectedCalls,
  ) {}

  async call(call: ScriptCall, { id: run, stopped }: Admission, outer: Exchange): Promise<InnerAnswer> {
    const { visit } = outer.caller;
    const caller = this.callers.known(visit) ?? (await this.callers.current(visit));
    const { traceparent, 'sluice/window': window } = asObject(outer.request.params._meta);
    const request = { ...outer.request, id: run, params: { _meta: { traceparent, 'sluice/window': window } } };
    // A script can answer no question and reads no log, and a call that has begun is seen to its end.
    const peer = { ...outer.peer, modern: false, capabilities: {}, logLevel: undefined, sessionId: undefined };
    const operation = outer.operation.inner(recordedNameOf(exposedNameOf(call, caller.view), caller, stopped));
    const asked = { request, caller, peer, responder: outer.responder, operation, run, stopped };
    try {
      const { reply, admission } = await withFreshCaller(this.callers, asked, (exchange) => this.admit(call, exchange));
      operation.end(reply);
      return {
        ...(reply.result ? answerOf(reply.result) : { code: 'tool.error', text: reply.error.message }),
        admission,
      };
    } catch (error) {
      operation.fail(error);
      throw error;
    }
  }

  private async admit(call: ScriptCall, exchange: Exchange): Promise<{ reply: Reply; admission: Admission }> {
    const { caller } = exchange;
    const name = exposedNameOf(call, caller.view);
    const admission = this.audit.open('tool.call', exchange);
    admission.draft.via = 'code';
    admission.draft.tool = recordedNameOf(name, caller, exchange.stopped);
    const request = { name, arguments: tryParseJson(call.arguments) ?? call.arguments, readOnly: false };
    const reply = await this.meter.around(admission, exchange, () =>
      listingOf(caller).runsCode
        ? this.connected.call(request, admission, exchange)
        : admission.refuse(unknownTool('run_code', caller.view)),
    );
    return { reply, admission };
  }
}

/** A name that is no tool's is the script's own text. */
function recordedNameOf(name: string, caller: Caller, stopped: KnownCredentials | undefined): string {
  return recordableName(caller, stopped && !caller.view.find(name) ? stopped.maskText(name) : name);
}

function answerOf(result: JsonObject): CallAnswer {
  if (!isComplete(result))
    return {
      code: 'question.unanswered',
      text: 'The call began, and its server asks for more. A script cannot answer.',
    };
  const blocks = asArray(result.content).map(asObject);
  const texts = blocks.flatMap(({ text, resource }) => asString(text) ?? asString(asObject(resource).text) ?? []);
  const text = texts.length === 0 && blocks.length > 0 ? stringifyJson(blocks) : texts.join('\n');
  if (result.isError === true) return { code: asString(asObject(result._meta)['sluice/code']) ?? 'tool.error', text };
  const structured = result.structuredContent ?? undefined;
  return { text: structured === undefined ? text : stringifyJson(structured) };
}
