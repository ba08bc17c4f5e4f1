import { hash } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { LightSignal } from '@sluice/mcp-client';
import { KEEP_ALIVE_MS, stringifyJson } from '@sluice/protocol';
import type { Caller } from '../model/caller.ts';
import type { ClientInfo } from '../model/client-info.ts';
import type { RequestContext } from '../model/request-context.ts';
import { GatewayEvents } from '../siblings/gateway-events.ts';
import { addProgress } from './progress.ts';

/** How long calls may go on once Sluice is stopping. */
export const DRAIN_MS = 10_000;

const PROGRESS_MS = 5000;

interface RunningCall {
  readonly context: RequestContext;
  readonly signal: LightSignal;
  quietSinceMs: number;
  progressDueMs: number;
  /** Its place among the running ones, or -1 once it has ended. */
  index: number;
}

/** Keeps alive the connections of the calls in progress on this gateway, and cancels those calls in each era's way. */
@Injectable()
export class RunningCalls implements OnModuleInit, OnModuleDestroy {
  // This is no Set, because V8 chains each table that a Set outgrows to the next, which carries every ended call into the old generation.
  private readonly calls: RunningCall[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly events: GatewayEvents) {}

  async onModuleInit(): Promise<void> {
    this.timer = setInterval(() => this.keepAlive(), 1000);
    await this.events.subscribe('call.cancelled', ({ call }) => this.cancelHere(call));
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  /** Keeps the client's connection alive until `end`. The signal aborts if the client cancels, or Sluice stops. */
  begin(context: RequestContext): { signal: LightSignal; end: () => void } {
    const nowMs = performance.now();
    const call = {
      context,
      signal: new LightSignal(),
      quietSinceMs: nowMs,
      progressDueMs: nowMs + PROGRESS_MS,
      index: this.calls.length,
    };
    this.calls.push(call);
    // Before 2026-07-28, a lost connection does not mean that the client has given up. A script's call is seen to its end.
    if (context.client.modern && !context.script)
      context.responder.onClose(() => call.index >= 0 && call.signal.abort());
    return { signal: call.signal, end: () => this.remove(call) };
  }

  /** A legacy client's `notifications/cancelled`, which may arrive at another replica than its call did. */
  cancel(caller: Caller, client: ClientInfo, requestId: unknown): void {
    const call = callKey(caller, client, requestId);
    if (!this.cancelHere(call)) this.events.publish('call.cancelled', { tenantId: caller.snapshot.id, call });
  }

  /** The call's request has been answered, so neither its connection nor its id can cancel it any more. */
  detach(signal: LightSignal): void {
    const call = this.calls.find((each) => each.signal === signal);
    if (call) this.remove(call);
  }

  cancelAll(): void {
    for (const { signal } of this.calls) signal.abort();
  }

  private remove(call: RunningCall): void {
    if (call.index < 0) return;
    const last = this.calls.pop()!;
    if (last !== call) {
      this.calls[call.index] = last;
      last.index = call.index;
    }
    call.index = -1;
  }

  private cancelHere(key: string): boolean {
    const matching = this.calls.filter(
      ({ context: { caller, client, request, script } }) =>
        !client.modern && !script && callKey(caller, client, request.id) === key,
    );
    // Some clients give every call the same id. Rather than stop the wrong call, stop none.
    if (matching.length === 1) matching[0]!.signal.abort();
    return matching.length > 0;
  }

  private keepAlive(): void {
    const nowMs = performance.now();
    for (const call of this.calls) {
      if (nowMs >= call.progressDueMs) {
        addProgress(nowMs - PROGRESS_MS, call.context);
        call.progressDueMs = nowMs + PROGRESS_MS;
      }
      if (nowMs - call.quietSinceMs < KEEP_ALIVE_MS) continue;
      call.quietSinceMs = nowMs;
      call.context.responder.keepAlive();
    }
  }
}

function callKey(caller: Caller, client: ClientInfo, requestId: unknown): string {
  // The operator has the same id in every tenant.
  return hash(
    'sha256',
    stringifyJson([caller.snapshot.id, caller.credential.principalId, client.sessionId, requestId]),
  );
}
