import { asObject, encodeJson, isRequestId, type JsonObject, notificationOf } from '@sluice/protocol';
import { RequestTrace } from '../http/request-trace.ts';
import type { RequestContext } from '../model/request-context.ts';

interface Reported {
  progress: number;
  total: unknown;
  atMs: number;
  /** Whether Sluice has added reports of its own. */
  added: boolean;
}

/** The protocol wants each report above the last. Sluice knows of no work done, so its own rise by next to nothing. */
const STEP = 1e-6;

// A request has one trace, across the rounds in which its server asks questions.
const reported = new WeakMap<RequestTrace, Reported>();

/** Passes on a server's report, if the client asked for progress. */
export function relayProgress(params: JsonObject, context: RequestContext): void {
  const last = reported.get(context.trace);
  const isBehind = last?.added && Number(params.progress) <= last.progress;
  send(isBehind ? { ...params, progress: above(last.progress) } : params, last?.added ?? false, context);
}

/** Reports that the request is alive, if nothing was reported since `sinceMs`. Many clients start their timeout anew at that. */
export function addProgress(sinceMs: number, context: RequestContext): void {
  const last = reported.get(context.trace);
  if (last && last.atMs > sinceMs) return;
  const message = `Still running after ${Math.round(context.trace.elapsedMs / 1000)} s`;
  send({ progress: last ? above(last.progress) : 0, total: last?.total, message }, true, context);
}

function above(progress: number): number {
  return progress + Math.max(STEP, Math.abs(progress) * Number.EPSILON);
}

function send(params: JsonObject, added: boolean, { request, responder, trace }: RequestContext): void {
  const { progressToken } = asObject(request.params._meta);
  if (!isRequestId(progressToken)) return;
  reported.set(trace, { progress: Number(params.progress) || 0, total: params.total, atMs: performance.now(), added });
  responder.notify(encodeJson(notificationOf('notifications/progress', { ...params, progressToken })));
}
