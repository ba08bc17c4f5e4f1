import {
  checkedResult,
  errorWithoutPinned,
  failedDispatch,
  maskedResult,
  passedResult,
  type PermittedCall,
  removedTool,
  resultWithoutPinned,
  serverErrorResult,
} from '@sluice/admission';
import { withExposedBlock } from '@sluice/catalog';
import { UpstreamFailure } from '@sluice/mcp-client';
import { asObject, extend, type JsonObject, type RpcError } from '@sluice/protocol';
import { estimateTokens, resultTokens } from '@sluice/tokens';
import type { Admission } from '../audit/admission.ts';
import { type Caller, maxResultTokensOf } from '../callers/caller.ts';
import type { Exchange } from '../exchange.ts';
import type { BigResults, Bound } from '../results/big-results.ts';
import { boundError } from '../results/bound-error.ts';
import { boundStatus } from '../tasks/bound-status.ts';
import { encryptTaskId } from '../tasks/task-ids.ts';
import type { Dispatched } from './dispatcher.ts';
import type { Conclusion } from './errands.ts';

const CUT_ERROR = "The error is too long. The result's text has its beginning.";

export function concludeCall(
  dispatched: Dispatched,
  call: PermittedCall,
  admission: Admission,
  { caller, run }: Exchange,
  bigResults: BigResults,
): Conclusion | Promise<Conclusion> {
  const { id } = admission;
  const { tool } = call;
  if (dispatched instanceof UpstreamFailure) return concludeFailure(dispatched, tool.server, admission);
  if (dispatched === 'denied') {
    const refusal = removedTool(tool.name, tool, caller.view);
    return {
      reply: admission.replyFor(refusal),
      outcome: 'error',
      code: refusal.code,
      tokens: estimateTokens(refusal.text),
    };
  }
  if (dispatched.error) {
    // What a script gets enters no context.
    const bound: Bound = run ? (whole) => Promise.resolve(whole) : bigResults.boundFor(tool.server, admission, caller);
    return concludeError(errorWithoutPinned(dispatched.error, tool), tool.server, id, bound);
  }
  if (run) return concludeForScript(resultWithoutPinned(dispatched.result, tool), admission);
  if (dispatched.result.resultType === 'task') {
    const taskId = encryptTaskId(caller, call, id, String(dispatched.result.taskId));
    const { state, tokens } = boundStatus(passedResult(dispatched.result, id), maxResultTokensOf(caller));
    return {
      reply: { result: extend(state, { taskId }) },
      outcome: 'ok',
      tokens,
      onlyStatus: true,
      detail: { task: true },
    };
  }
  return concludeResult(dispatched.result, call, caller, admission, bigResults);
}

async function concludeError(given: RpcError, server: string, admissionId: string, bound: Bound): Promise<Conclusion> {
  const bounded = await boundError(given, bound);
  const { error } = bounded.reply;
  const told = serverErrorResult(server, error, admissionId);
  // The first part stands in the text, and twice it would be over the cap.
  const result =
    error === given
      ? told
      : {
          ...told,
          _meta: {
            ...asObject(told._meta),
            ...asObject(error.data),
            'sluice/error': { code: error.code, message: CUT_ERROR },
          },
        };
  return { ...bounded, reply: { result }, tokens: Math.max(bounded.tokens ?? 0, resultTokens(result)) };
}

/** Whole, and without the notices that are meant for a model and would spoil its JSON. */
function concludeForScript(given: JsonObject, { id }: Admission): Conclusion {
  const result = passedResult(given, id);
  return { reply: { result }, outcome: given.isError === true ? 'error' : 'ok', tokens: resultTokens(result) };
}

/** For a tool's own result, whether it answers the call or a task. */
export function concludeResult(
  given: JsonObject,
  { tool, connection }: Pick<PermittedCall, 'tool' | 'connection'>,
  caller: Caller,
  admission: Admission,
  bigResults: BigResults,
): Promise<Conclusion> {
  const { id, masked } = admission;
  const passed = passedResult(resultWithoutPinned(given, tool), id);
  const { content } = passed;
  if (Array.isArray(content) && content.some((block) => asObject(block).type !== 'text')) {
    passed.content = content.map((block) =>
      withExposedBlock(block, (uri) => caller.view.offers.expose(tool.server, connection, uri)),
    );
  }
  const told = masked ? maskedResult(passed, tool, masked) : passed;
  const result = checkedResult(told, tool);
  const whole: Conclusion = {
    reply: { result },
    outcome: given.isError === true ? 'error' : 'ok',
    tokens: resultTokens(result),
    detail: result === told && told.isError === given.isError ? undefined : { fitsOutputSchema: false },
  };
  const hasOutputSchema = tool.definition.body.outputSchema !== undefined;
  return bigResults.bound(whole, { servers: [tool.server], hasOutputSchema, bare: passed }, admission, caller);
}

export function concludeFailure(failure: UpstreamFailure, server: string, admission: Admission): Conclusion {
  const refusal = failedDispatch(server, failure);
  const ended = failure.mayHaveRun ? 'unknown' : 'error';
  return {
    reply: admission.replyFor(refusal),
    outcome: refusal.code === 'result.withheld' ? 'withheld' : ended,
    code: failure.reason === 'cancelled' ? 'call.cancelled' : refusal.code,
    tokens: estimateTokens(refusal.text),
  };
}
