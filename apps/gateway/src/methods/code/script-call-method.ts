import { Injectable } from '@nestjs/common';
import { refuse, unknownTool } from '@sluice/admission';
import { asObject, asString, type JsonObject, tryParseJson } from '@sluice/protocol';
import { KnownCredentials } from '@sluice/redaction';
import type { CallAnswer, ScriptCall } from '@sluice/sandbox';
import { listingOf } from '@sluice/tool-lists';
import { textForScript } from '../../answers/present-tool.ts';
import { recordableName } from '../../audit/without-credentials.ts';
import { Authenticator } from '../../auth/authenticator.ts';
import type { Authorization, Operation } from '../../call/call.ts';
import type { Caller } from '../../model/caller.ts';
import type { RequestContext, ScriptOrigin } from '../../model/request-context.ts';
import { CallPipeline } from '../../pipeline/call-pipeline.ts';
import type { Answer } from '../../stages/outcome.ts';
import { isComplete } from '../../wire/results.ts';
import { authorizeServerTool } from '../server-tools/authorize-server-tool.ts';
import { exposedNameOf } from './script-names.ts';

/** A script's call to a tool. It is an admission of its own, judged by the tenant as it is by then. */
@Injectable()
export class ScriptCallMethod {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly pipeline: CallPipeline,
  ) {}

  async call(made: ScriptCall, script: ScriptOrigin, outer: RequestContext): Promise<CallAnswer & { answer: Answer }> {
    const { info } = outer.caller;
    const caller = this.authenticator.known(info) ?? (await this.authenticator.current(info));
    const { traceparent, 'sluice/window': window } = asObject(outer.request.params._meta);
    const request = { ...outer.request, id: script.run, params: { _meta: { traceparent, 'sluice/window': window } } };
    const tool = recordedNameOf(exposedNameOf(made, caller.view), caller, script.stopped);
    const trace = outer.trace.inner(tool);
    const operation: Operation = {
      facts: { kind: 'tool.call', via: 'code', tool },
      quota: 'call',
      authorize: (context) => this.authorize(made, context),
    };
    try {
      const answer = await this.pipeline.run(operation, { ...outer, request, caller, trace, script });
      const { result, error } = answer.reply;
      trace.end(answer.reply);
      return { ...(result ? answerOf(result) : { code: 'tool.error', text: error.message }), answer };
    } catch (error) {
      trace.fail(error);
      throw error;
    }
  }

  private authorize(made: ScriptCall, context: RequestContext): Authorization {
    const { view } = context.caller;
    if (!listingOf(context.caller).runsCode) return { verdict: refuse(unknownTool('run_code', view)) };
    const request = {
      name: exposedNameOf(made, view),
      arguments: tryParseJson(made.arguments) ?? made.arguments,
      readOnly: false,
    };
    return authorizeServerTool(request, context);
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
  const text = textForScript(result);
  return result.isError === true
    ? { code: asString(asObject(result._meta)['sluice/code']) ?? 'tool.error', text }
    : { text };
}
