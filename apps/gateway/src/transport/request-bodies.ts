import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { ByteBudget, type Charge, nextTurn } from '@sluice/overload';
import { HttpError } from '../http/http-error.ts';
import type { Caller } from '../model/caller.ts';
import { LargeRequests } from './large/large-requests.ts';
import { LargeTurns } from './large/large-turns.ts';
import { BodyReader, tooLarge } from './read-body.ts';

export interface Body {
  readonly reader: BodyReader;
  /** The body's bytes in the budget, which a small one doesn't take. */
  readonly hold: Charge | undefined;
}

/** A small body is read at once, a longer one within its tenant's share, and a large one by another thread. */
@Injectable()
export class RequestBodies {
  private readonly turns = new LargeTurns();

  constructor(
    private readonly budget: ByteBudget,
    private readonly large: LargeRequests,
  ) {}

  /** Undefined if the gateway for large requests has answered. */
  async read(
    { snapshot, info }: Caller,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<Body | undefined> {
    const reader = new BodyReader(request);
    if (await reader.readUpTo(LIMITS.promptBytes)) return { reader, hold: undefined };

    try {
      const { areServedHere } = this.large;
      const hold = await this.readHeld(
        snapshot.id,
        reader,
        areServedHere ? LIMITS.mcpRequestBytes : LIMITS.inlineBytes,
      );
      if (hold) return { reader, hold };
      if (reader.isOver(LIMITS.mcpRequestBytes)) throw tooLarge();
      const { requestId, sourceIp } = info;
      await this.large.forward(request, response, { requestId, sourceIp, head: reader.takeChunks() });
      return undefined;
    } catch (error) {
      // The rest is discarded rather than cut off, so that a client still sending gets to read the answer.
      request.resume();
      throw error;
    }
  }

  /** A body that is held is parsed in its tenant's turn. */
  turnOf(tenantId: string): Promise<void> {
    return this.large.areServedHere ? this.turns.take(tenantId) : nextTurn(tenantId);
  }

  /** Undefined if the body is over `maxBytes`. Room is taken before reading, so that no body is left half read for want of it. */
  private async readHeld(tenantId: string, reader: BodyReader, maxBytes: number): Promise<Charge | undefined> {
    if (reader.isOver(maxBytes)) return undefined;
    const endMs = performance.now() + LIMITS.overloadWaitMs;
    // All who wait wake together, and the first may take the room.
    while (!this.budget.hasRoom(tenantId)) {
      if (!(await this.budget.waitForRoom(tenantId, Math.max(0, endMs - performance.now())))) throw overloaded();
    }
    const reserved = this.budget.charge(tenantId, reader.declaredBytes || maxBytes, 'staying');
    try {
      return (await reader.readUpTo(maxBytes, LIMITS.stalledReaderMs))
        ? this.budget.charge(tenantId, reader.bytes, 'staying')
        : undefined;
    } finally {
      reserved.release();
    }
  }
}

/** The body is unread, so the refusal has no request's id to answer in band. */
function overloaded(): HttpError {
  const message = 'Not run: this tenant has too many bytes in flight. Try again in a few seconds.';
  return new HttpError(429, { code: 429, message, data: { code: 'gateway.overloaded' } }, null, { 'retry-after': '2' });
}
