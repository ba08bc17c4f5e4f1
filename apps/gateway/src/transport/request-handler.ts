import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { refusalResult } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { asObject, type Reply, RPC_ERROR } from '@sluice/protocol';
import { Telemetry } from '@sluice/telemetry';
import { Authenticator } from '../auth/authenticator.ts';
import { HttpError } from '../http/http-error.ts';
import { RequestTrace } from '../http/request-trace.ts';
import type { RequestContext } from '../model/request-context.ts';
import { serverSpan } from '../stages/spans.ts';
import type { GatewayReply } from '../wire/refusal-reply.ts';
import { resultFor } from '../wire/results.ts';
import { LegacyInputRequests } from './legacy/input-requests.ts';
import { MethodRouter } from './method-router.ts';

/** The pause before coming back to a server that asked nothing, and only wants more time. */
const PAUSE_MS = 250;

/** Sees one request through to its answer. */
@Injectable()
export class RequestHandler {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly router: MethodRouter,
    private readonly inputRequests: LegacyInputRequests,
    private readonly telemetry: Telemetry,
  ) {}

  async answer(arrived: Omit<RequestContext, 'trace' | 'script'>, arrivedMs = performance.now()): Promise<Reply> {
    const { request, caller, client, responder } = arrived;
    const { metrics, tracer } = this.telemetry;
    const trace = new RequestTrace(metrics, arrivedMs, tracer && serverSpan(tracer, arrived));
    const context = { request, caller, client, responder, trace, script: undefined };
    try {
      let reply = await this.router.answer(context);
      if (!client.modern && reply.result?.resultType === 'input_required')
        reply = await this.runInputLoop(reply, context);
      if (reply.challenge && reply.error) throw new HttpError(403, reply.error, request.id, {}, reply.challenge);
      trace.end(reply);
      return reply.result ? { result: resultFor(client, reply.result) } : reply;
    } catch (error) {
      trace.fail(error);
      throw error;
    }
  }

  /** For an older client Sluice makes the retries that a newer one makes itself, and each passes the gates again. */
  private async runInputLoop(reply: GatewayReply, context: RequestContext): Promise<GatewayReply> {
    const { request, trace } = context;
    for (let round = 1; reply.result?.resultType === 'input_required'; round++) {
      const { inputRequests, requestState, _meta } = reply.result;
      if (Object.keys(asObject(inputRequests)).length === 0) await trace.excluding(sleep(PAUSE_MS));
      const inputResponses =
        round <= LIMITS.questionRounds && (await trace.excluding(this.inputRequests.ask(inputRequests, context)));
      if (!inputResponses) return unanswered(request.method, String(asObject(_meta)['sluice/admission']));
      const params = { ...request.params, inputResponses, requestState };
      const caller = await this.authenticator.current(context.caller.info);
      reply = await this.router.answer({ ...context, caller, request: { ...request, params } });
    }
    return reply;
  }
}

function unanswered(method: string, admissionId: string): Reply {
  const [code, text] = [
    'question.unanswered',
    'The call began, and did not finish: the server asked a question that got no answer, or asked too many.',
  ] as const;
  return method === 'tools/call'
    ? { result: refusalResult({ code, text }, admissionId) }
    : { error: { code: RPC_ERROR.internal, message: text, data: { code } } };
}
