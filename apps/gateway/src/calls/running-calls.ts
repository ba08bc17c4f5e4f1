import { hash } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Cancellation } from '@sluice/mcp-client';
import { KEEP_ALIVE_MS, stringifyJson } from '@sluice/protocol';
import { Messaging } from '@sluice/queue';
import type { Caller } from '../callers/caller.ts';
import type { Exchange } from '../exchange.ts';
import type { Peer } from '../wire/peer.ts';

interface RunningCall {
  readonly exchange: Exchange;
  readonly cancellation: Cancellation;
  quietSinceMs: number;
  /** Its place among the running ones, or -1 once it has ended. */
  index: number;
}

/** The calls in progress here: it keeps their connections alive, and cancels them in each era's way. */
@Injectable()
export class RunningCalls implements OnModuleInit, OnModuleDestroy {
  // Not a Set: V8 chains each table that a Set outgrows to the next, which carries every ended call into the old generation.
  private readonly calls: RunningCall[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly messaging: Messaging) {}

  async onModuleInit(): Promise<void> {
    this.timer = setInterval(() => this.keepAlive(), 1000);
    await this.messaging.subscribe('call.cancelled', ({ call }) => this.cancelHere(call));
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  async during<T>(exchange: Exchange, work: (cancellation: Cancellation) => Promise<T>): Promise<T> {
    const call = {
      exchange,
      cancellation: new Cancellation(),
      quietSinceMs: performance.now(),
      index: this.calls.length,
    };
    this.calls.push(call);
    // Before 2026-07-28, a lost connection does not mean that the client has given up.
    if (exchange.peer.modern) exchange.responder.onClose(() => call.index >= 0 && call.cancellation.cancel());
    try {
      return await work(call.cancellation);
    } finally {
      this.remove(call);
    }
  }

  /** A legacy client's `notifications/cancelled`, which may arrive at another replica than its call did. */
  cancel(caller: Caller, peer: Peer, requestId: unknown): void {
    const call = callKey(caller, peer, requestId);
    if (!this.cancelHere(call)) this.messaging.publish('call.cancelled', { tenantId: caller.snapshot.id, call });
  }

  cancelAll(): void {
    for (const { cancellation } of this.calls) cancellation.cancel();
  }

  private remove(call: RunningCall): void {
    const last = this.calls.pop()!;
    if (last !== call) {
      this.calls[call.index] = last;
      last.index = call.index;
    }
    call.index = -1;
  }

  private cancelHere(key: string): boolean {
    const matching = this.calls.filter(
      ({ exchange: { caller, peer, request } }) => !peer.modern && callKey(caller, peer, request.id) === key,
    );
    // Some clients give every call the same id. Rather than stop the wrong call, stop none.
    if (matching.length === 1) matching[0]!.cancellation.cancel();
    return matching.length > 0;
  }

  private keepAlive(): void {
    const nowMs = performance.now();
    for (const call of this.calls) {
      if (nowMs - call.quietSinceMs < KEEP_ALIVE_MS) continue;
      call.quietSinceMs = nowMs;
      call.exchange.responder.keepAlive();
    }
  }
}

function callKey(caller: Caller, peer: Peer, requestId: unknown): string {
  // The operator has the same id in every tenant.
  return hash('sha256', stringifyJson([caller.snapshot.id, caller.credential.principalId, peer.sessionId, requestId]));
}
