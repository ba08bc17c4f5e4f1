import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { UpstreamFailure } from '@sluice/mcp-client';
import { asNumber, asObject, asString, type JsonObject, type Reply } from '@sluice/protocol';
import { NotTaken } from '../channels/failures.ts';
import type { Peer, RequestOptions } from '../channels/peer.ts';
import { withoutTask } from './related-task.ts';
import type { RunningCall } from './running-call.ts';

const POLL_MS = { least: 100, most: 1000 };
const BRIEFLY = { timeoutMs: LIMITS.connectTimeoutMs };

/** Calls a 2025-11-25 tool that runs only as a task, and gives its plain result. */
export async function runAsTask(
  peer: Peer,
  params: JsonObject,
  running: RunningCall,
  headers: RequestOptions['headers'],
): Promise<Reply> {
  const { signal } = running;
  if (signal.aborted) throw new UpstreamFailure('cancelled', 'The request was cancelled.', false);
  const options = { origin: running, headers, timeoutMs: LIMITS.callCeilingMs };
  // This request can't be cancelled, since only its answer names the task that would have to be cancelled.
  const started = await peer.request('tools/call', { ...params, task: { ttl: LIMITS.callCeilingMs } }, options);
  const task = asObject(started.result?.task);
  const taskId = asString(task.taskId);
  if (taskId === undefined) return started;

  running.taskId = taskId;
  const ended = new AbortController();
  reportStatus(peer, task, running, ended.signal).catch(() => {});
  try {
    const reply = await peer.request('tasks/result', { taskId }, { ...options, signal });
    return reply.error ? reply : { result: withoutTask(reply.result) };
  } catch (error) {
    peer.request('tasks/cancel', { taskId }, BRIEFLY).catch(() => {});
    // The tool has started, whatever became of this request, and must not be started again.
    throw error instanceof NotTaken ? error.with({ mayHaveRun: true }) : error;
  } finally {
    ended.abort();
  }
}

/** Each status that the server gives counts as progress, so a task times out only when its server falls silent. */
async function reportStatus(peer: Peer, task: JsonObject, running: RunningCall, signal: AbortSignal): Promise<void> {
  const pauseMs = Math.min(Math.max(asNumber(task.pollInterval) ?? POLL_MS.most, POLL_MS.least), POLL_MS.most);
  let state: JsonObject | undefined = task;
  for (let progress = 1; !signal.aborted; progress++) {
    if (state) running.progress({ progress, message: asString(state.statusMessage) ?? asString(state.status) });
    await sleep(pauseMs, undefined, { signal });
    state = (await peer.request('tasks/get', { taskId: task.taskId }, BRIEFLY).catch(() => undefined))?.result;
  }
}
