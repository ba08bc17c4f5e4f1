import {
  deliverResult,
  errorWithoutPinned,
  isExecutor,
  MASKED_NOTICE,
  passedResult,
  type PermittedCall,
  resultWithoutPinned,
  serverErrorResult,
  withQuotedNotice,
} from '@sluice/admission';
import { withExposedBlock } from '@sluice/catalog';
import {
  asObject,
  extend,
  type JsonObject,
  repairResult,
  type Reply,
  type RpcError,
  withNotices,
} from '@sluice/protocol';
import { resultTokens } from '@sluice/tokens';
import type { Call, Outcome, Redacted } from '../../call/call.ts';
import { maxResultTokensOf } from '../../model/caller.ts';
import { habitsOf } from '../../model/client-habits.ts';
import { boundError } from '../../results/bound-error.ts';
import { boundStatus } from '../../results/bound-status.ts';
import { type Bound, ResultTruncator } from '../../results/result-truncator.ts';
import { encryptTaskId } from './task-ids.ts';

const CUT_ERROR = "The error is too long. The result's text has its beginning.";

export function presentToolReply(
  { result, error }: Reply,
  toolCall: PermittedCall,
  call: Redacted,
  truncator: ResultTruncator,
): Outcome | Promise<Outcome> {
  const { tool } = toolCall;
  const {
    caller,
    script,
    record: { id },
  } = call;
  // What a script gets enters no context, so it is whole, and has none of the notices that would spoil its JSON.
  if (error) {
    const bound: Bound = script ? (whole) => Promise.resolve(whole) : truncator.boundFor(tool.server, call);
    return presentError(errorWithoutPinned(error, tool), tool.server, id, bound, script ? undefined : call.masked);
  }
  if (script) {
    const whole = passedResult(resultWithoutPinned(repairResult(result), tool), id);
    return { reply: { result: whole }, outcome: whole.isError === true ? 'error' : 'ok', tokens: resultTokens(whole) };
  }
  if (result.resultType !== 'task') return presentToolResult(result, toolCall, call, truncator);

  const taskId = encryptTaskId(caller, toolCall, id, String(result.taskId));
  const { state, tokens } = boundStatus(passedResult(result, id), maxResultTokensOf(caller));
  return {
    reply: { result: extend(state, { taskId }) },
    outcome: 'ok',
    tokens,
    onlyStatus: true,
    detail: { task: true },
  };
}

async function presentError(
  given: RpcError,
  server: string,
  admissionId: string,
  bound: Bound,
  masked: object | undefined,
): Promise<Outcome> {
  const bounded = await boundError(given, bound);
  const { error } = bounded.reply;
  const told = serverErrorResult(server, error, admissionId);
  // The error's first part stands in the text already, and a second copy would be over the cap.
  const result =
    error === given
      ? withNotices(told, masked ? [MASKED_NOTICE] : [])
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

/** Presents a tool's own result, whether it answers the call or a task. */
export function presentToolResult(
  given: JsonObject,
  { tool, connection }: Pick<PermittedCall, 'tool' | 'connection'>,
  call: Call & Pick<Redacted, 'masked'>,
  truncator: ResultTruncator,
): Promise<Outcome> {
  const {
    caller,
    masked,
    record: { id },
  } = call;
  const passed = withQuotedNotice(passedResult(resultWithoutPinned(repairResult(given), tool), id), tool.server);
  const { content } = passed;
  if (Array.isArray(content) && content.some((block) => asObject(block).type !== 'text')) {
    passed.content = content.map((block) =>
      withExposedBlock(block, (uri) => caller.view.resourcesAndPrompts.expose(tool.server, connection, uri)),
    );
  }
  const { shows, ignoresOutputSchema } = habitsOf(call.client);
  const checksSchema =
    tool.shown.outputSchema !== undefined && !ignoresOutputSchema && !isExecutor(String(call.request.params.name));
  const { result, notices, fitsSchema } = deliverResult(passed, tool, { checksSchema, shows, masked });
  const whole: Outcome = {
    reply: { result },
    outcome: passed.isError === true ? 'error' : 'ok',
    tokens: resultTokens(result),
    detail: fitsSchema ? undefined : { fitsOutputSchema: false },
  };
  return truncator.bound(whole, { servers: [tool.server], checksSchema, notices, bare: passed }, call);
}
