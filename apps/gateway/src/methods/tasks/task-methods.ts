import { Injectable } from '@nestjs/common';
import {
  errorWithoutPinned,
  mayNotAsk,
  pass,
  passedResult,
  refusalIfFrozen,
  refuse,
  TASK_UNKNOWN,
  type Verdict,
} from '@sluice/admission';
import { asObject, EXTENSION, isObject, type JsonObject, type Reply, RPC_ERROR, type RpcError } from '@sluice/protocol';
import { maskResult } from '@sluice/redaction';
import type { Authorization, Call, Outcome, Plan, Redacted } from '../../call/call.ts';
import { type Caller, controlsOf, maxResultTokensOf } from '../../model/caller.ts';
import { namedWindow, type RequestContext } from '../../model/request-context.ts';
import { CallPipeline } from '../../pipeline/call-pipeline.ts';
import { boundError } from '../../results/bound-error.ts';
import { boundStatus } from '../../results/bound-status.ts';
import { ResultTruncator } from '../../results/result-truncator.ts';
import { isCallHandle } from '../../slow/slow-call-store.ts';
import { mayAskAll } from '../../stages/present.ts';
import { TaintStage } from '../../stages/taint.ts';
import { errorFor } from '../../wire/server-error.ts';
import { presentToolResult } from '../server-tools/present-tool-reply.ts';
import { decryptTaskId, type Task } from '../server-tools/task-ids.ts';
import { OwnTasks } from './own-tasks.ts';

export const NEEDS_TASKS: Reply = {
  error: {
    code: RPC_ERROR.missingCapability,
    message: `This needs the extension ${EXTENSION.tasks}.`,
    data: { requiredCapabilities: { extensions: { [EXTENSION.tasks]: {} } } },
  },
};

const KINDS = { 'tasks/get': 'task.get', 'tasks/update': 'task.update', 'tasks/cancel': 'task.cancel' } as const;

/** `tasks/get`, `tasks/update` and `tasks/cancel`. A task's result enters the context here, so each is an admission. */
@Injectable()
export class TaskMethods {
  constructor(
    private readonly pipeline: CallPipeline,
    private readonly taint: TaintStage,
    private readonly truncator: ResultTruncator,
    private readonly own: OwnTasks,
  ) {}

  async answer(method: keyof typeof KINDS, context: RequestContext): Promise<Reply> {
    if (!context.client.capabilities.extensions?.[EXTENSION.tasks]) return NEEDS_TASKS;
    const id = context.request.params.taskId;
    const planOf = (task: Task): Plan => ({
      kind: 'forward',
      server: task.server,
      method,
      params: { taskId: task.taskId },
      // Only a poll is charged to a window, so that a task can still be cancelled from an exhausted one.
      retrievals: method === 'tasks/get' ? 1 : undefined,
      present: ({ result, error }, call) =>
        error
          ? boundError(errorFor(error, call), this.truncator.boundFor(task.server.name, call)).then(pass)
          : this.presentState(result, task, id, call),
    });
    const authorize = ({ caller }: RequestContext) =>
      isCallHandle(id) ? { verdict: pass(this.own.planOf(method, id)) } : authorizeTask(method, id, caller, planOf);
    return (await this.pipeline.run({ facts: { kind: KINDS[method] }, quota: 'call', authorize }, context)).reply;
  }

  /** A state that the server sent unasked, as the listening client may see it. Undefined if it may not. */
  async admitState(
    state: JsonObject,
    { server }: Task,
    id: string,
    context: RequestContext,
  ): Promise<JsonObject | undefined> {
    const { caller } = context;
    // A window is charged only for what is asked for, so its caller polls.
    if (namedWindow(context) !== undefined || refusalIfFrozen(controlsOf(caller), server.name, false)) return undefined;
    if (server.options.outsideContent) await this.taint.mark(caller, server.name);

    const planOf = (task: Task): Plan => ({
      kind: 'ready',
      run: (call) => {
        const { value: shown, counts: masked } = maskResult(state, call.caller.snapshot.settings.maskInResults);
        call.record.note({ detail: { masked } });
        return this.presentState(shown, task, id, { ...call, masked });
      },
    });
    const authorize = (fresh: RequestContext) => authorizeTask('tasks/get', id, fresh.caller, planOf);
    return (await this.pipeline.run({ facts: { kind: 'task.get' }, quota: 'tokens', authorize }, context)).reply.result;
  }

  private async presentState(
    given: JsonObject,
    task: Task,
    id: unknown,
    call: Call & Pick<Redacted, 'masked'>,
  ): Promise<Verdict<Outcome>> {
    if (!mayAskAll(given.inputRequests, task.server, call)) return refuse(mayNotAsk(task.server.name));
    const passed = { ...passedResult(given, call.record.id), ...('taskId' in given && { taskId: id }) };
    const { state, tokens } = boundStatus(passed, maxResultTokensOf(call.caller));
    const { result, error, ...status } = state;
    if (!isObject(result) && error == null)
      return pass({ reply: { result: state }, outcome: 'ok', tokens, onlyStatus: true });

    const ended = isObject(result)
      ? await presentToolResult(result, task, call, this.truncator)
      : await boundError(
          errorWithoutPinned(asError(error), task.tool),
          this.truncator.boundFor(task.server.name, call),
        );
    return pass({
      ...ended,
      reply: { result: { ...status, ...ended.reply } },
      tokens: (ended.tokens ?? 0) + (tokens ?? 0),
    });
  }
}

function authorizeTask(
  method: keyof typeof KINDS,
  id: unknown,
  caller: Caller,
  planOf: (task: Task) => Plan,
): Authorization {
  const task = decryptTaskId(caller, id);
  if (!task) return { verdict: refuse(TASK_UNKNOWN) };
  const { server, tool, admissionId } = task;
  const writes = method === 'tasks/update' && tool.effect !== 'read';
  // A freeze lets a cancellation through, since whoever has frozen a server wants its tasks to be stopped.
  const frozen = method !== 'tasks/cancel' && refusalIfFrozen(controlsOf(caller), server.name, writes);
  const facts = { server: server.name, tool: tool.definition.tool, detail: { continues: admissionId } };
  return { facts, verdict: frozen ? refuse(frozen) : pass(planOf(task)) };
}

function asError(given: unknown): RpcError {
  const { code, message, data } = asObject(given);
  return typeof code === 'number' && typeof message === 'string'
    ? { code, message, data }
    : { code: RPC_ERROR.internal, message: 'The task failed.', data: given };
}
