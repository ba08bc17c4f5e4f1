import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { refusalResult } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { asObject, type Reply, RPC_ERROR } from '@sluice/protocol';
import { Telemetry } from '@sluice/telemetry';
import { Callers } from './callers/callers.ts';
import { withFreshCaller } from './callers/with-fresh-caller.ts';
import type { Exchange } from './exchange.ts';
import { Methods } from './methods.ts';
import { Operation } from './operations/operation.ts';
import { serverSpan } from './operations/spans.ts';
import { LegacyQuestions } from './questions/legacy-questions.ts';
import { resultFor } from './wire/results.ts';

/** Before coming back to a server that asked nothing, and only wants more time. */
const PAUSE_MS = 250;

type Asked = Omit<Exchange, 'condition'>;

/** Sees one request through to its answer. */
@Injectable()
export class Answerer {
  constructor(
    private readonly callers: Callers,
    private readonly methods: Methods,
    private readonly questions: LegacyQuestions,
    private readonly telemetry: Telemetry,
  ) {}

  async answer(arrived: Omit<Asked, 'operation'>, arrivedMs = performance.now()): Promise<Reply> {
    const { request, caller, peer, responder } = arrived;
    const { metrics, tracer } = this.telemetry;
    const operation = new Operation(metrics, arrivedMs, tracer && serverSpan(tracer, arrived));
    try {
      const reply = await this.converse({ request, caller, peer, responder, operation });
      operation.end(reply);
      return reply;
    } catch (error) {
      operation.fail(error);
      throw error;
    }
  }

  private async converse(asked: Asked): Promise<Reply> {
    const { request, peer, operation } = asked;
    let reply = await this.admit(asked);
    // For an older client Sluice makes the retries that a newer one makes itself, and each passes the gates again.
    for (let round = 1; !peer.modern && reply.result?.resultType === 'input_required'; round++) {
      const { inputRequests, requestState, _meta } = reply.result;
      if (Object.keys(asObject(inputRequests)).length === 0) await operation.excluding(sleep(PAUSE_MS));
      const inputResponses =
        round <= LIMITS.questionRounds &&
        (await operation.excluding(this.questions.ask(inputRequests, { ...asked, condition: undefined })));
      if (!inputResponses) return unanswered(request.method, String(asObject(_meta)['sluice/admission']));
      const params = { ...request.params, inputResponses, requestState };
      reply = await this.admit({
        ...asked,
        caller: await this.callers.current(asked.caller.visit),
        request: { ...request, params },
      });
    }
    return reply.result ? { result: resultFor(peer, reply.result) } : reply;
  }

  private admit(asked: Asked): Promise<Reply> {
    return withFreshCaller(this.callers, asked, (exchange) => this.methods.answer(exchange));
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
