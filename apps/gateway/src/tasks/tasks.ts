import { Injectable } from '@nestjs/common';
import { errorWithoutPinned, passedResult, refusalIfFrozen, TASK_UNKNOWN } from '@sluice/admission';
import { asObject, EXTENSION, isObject, type JsonObject, type Reply, RPC_ERROR, type RpcError } from '@sluice/protocol';
import { maskResult } from '@sluice/redaction';
import { OutsideMarks } from '../approvals/outside-marks.ts';
import type { Admission } from '../audit/admission.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { maxResultTokensOf } from '../callers/caller.ts';
import { controlsOf } from '../callers/controls-of.ts';
import { concludeResult } from '../calls/conclude-call.ts';
import { concludeReply } from '../calls/conclude-reply.ts';
import { type Conclusion, Errands } from '../calls/errands.ts';
import { Meter } from '../calls/meter.ts';
import { Quotas } from '../calls/quotas.ts';
import type { Exchange } from '../exchange.ts';
import { concludeDenied, mayAskAll } from '../questions/conclude-asking.ts';
import { BigResults } from '../results/big-results.ts';
import { boundError } from '../results/bound-error.ts';
import { namedWindow } from '../windows/named-window.ts';
import { boundStatus } from './bound-status.ts';
import { decryptTaskId, type Task } from './task-ids.ts';

export const NEEDS_TASKS: Reply = {
  error: {
    code: RPC_ERROR.missingCapability,
    message: `This needs the extension ${EXTENSION.tasks}.`,
    data: { requiredCapabilities: { extensions: { [EXTENSION.tasks]: {} } } },
  },
};

/** `tasks/get`, `tasks/update` and `tasks/cancel`. A task's result enters the context here, so each is an admission. */
@Injectable()
export class Tasks {
  constructor(
    private readonly audit: AuditLog,
    private readonly meter: Meter,
    private readonly errands: Errands,
    private readonly marks: OutsideMarks,
    private readonly bigResults: BigResults,
    private readonly quotas: Quotas,
  ) {}

  async answer(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer } = exchange;
    if (!peer.capabilities.extensions?.[EXTENSION.tasks]) return NEEDS_TASKS;
    const admission = this.audit.open(request.method.replace('tasks/', 'task.'), exchange);
    return this.meter.around(admission, exchange, () => {
      const task = decryptTaskId(caller, request.params.taskId);
      if (!task) return admission.refuse(TASK_UNKNOWN);
      const { server, tool, taskId } = task;
      Object.assign(admission.draft, {
        server: server.name,
        tool: tool.definition.tool,
        detail: { continues: task.admissionId },
      });
      // Whoever has frozen a server wants its tasks to be stopped.
      const writes = request.method === 'tasks/update' && tool.effect !== 'read';
      const frozen = request.method !== 'tasks/cancel' && refusalIfFrozen(controlsOf(caller), server.name, writes);
      if (frozen) return admission.refuse(frozen);
      const bound = this.bigResults.boundFor(server.name, admission, caller);
      const conclude = concludeReply(server.name, admission, exchange, bound, (state) =>
        this.concludeState(state, task, request.params.taskId, admission, exchange),
      );
      return this.errands.run({ server, method: request.method, params: { taskId }, conclude }, admission, exchange);
    });
  }

  /** A state that the server sent unasked, as the listening client may see it. Undefined if it may not. */
  async admitState(
    state: JsonObject,
    task: Task,
    encryptedId: string,
    exchange: Exchange,
  ): Promise<JsonObject | undefined> {
    // A window is charged only for what is asked for, so its caller polls.
    if (namedWindow(exchange) !== undefined) return undefined;
    if (task.server.options.outsideContent && !(await this.marks.set(exchange.caller, task.server.name)))
      return undefined;
    const { caller } = exchange;
    if (refusalIfFrozen(controlsOf(caller), task.server.name, false)) return undefined;
    const admission = this.audit.open('task.get', exchange);
    const { value: shown, counts: masked } = maskResult(state, caller.snapshot.settings.maskInResults);
    admission.masked = masked;
    Object.assign(admission.draft, { server: task.server.name, tool: task.tool.definition.tool });
    const { reply, outcome, code, tokens, detail } = await this.concludeState(
      shown,
      task,
      encryptedId,
      admission,
      exchange,
    );
    await this.quotas.charge(caller, 0, tokens ?? 0);
    return (await admission.record({
      outcome,
      code,
      tokens,
      detail: { ...detail, masked, continues: task.admissionId },
    }))
      ? reply.result
      : undefined;
  }

  private async concludeState(
    given: JsonObject,
    task: Task,
    encryptedId: unknown,
    admission: Admission,
    { caller, peer }: Exchange,
  ): Promise<Conclusion> {
    if (!mayAskAll(given.inputRequests, task.server, peer)) return concludeDenied(task.server, admission);
    const passed = { ...passedResult(given, admission.id), ...('taskId' in given && { taskId: encryptedId }) };
    const { state, tokens } = boundStatus(passed, maxResultTokensOf(caller));
    const { result, error, ...status } = state;
    if (!isObject(result) && error == null)
      return { reply: { result: state }, outcome: 'ok', tokens, onlyStatus: true };

    const ended = isObject(result)
      ? await concludeResult(result, task, caller, admission, this.bigResults)
      : await boundError(
          errorWithoutPinned(asError(error), task.tool),
          this.bigResults.boundFor(task.server.name, admission, caller),
        );
    return { ...ended, reply: { result: { ...status, ...ended.reply } }, tokens: (ended.tokens ?? 0) + (tokens ?? 0) };
  }
}

function asError(given: unknown): RpcError {
  const { code, message, data } = asObject(given);
  return typeof code === 'number' && typeof message === 'string'
    ? { code, message, data }
    : { code: RPC_ERROR.internal, message: 'The task failed.', data: given };
}
