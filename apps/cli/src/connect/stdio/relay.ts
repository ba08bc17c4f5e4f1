import { messageOf } from '@sluice/contracts';
import {
  asObject,
  encodeResponse,
  isRequestId,
  type RequestId,
  RPC_ERROR,
  type RpcRequest,
  stringifyJson as keyOf,
  tryParseJson,
} from '@sluice/protocol';
import type { Endpoint } from '../link/endpoint.ts';
import { type Frame, frameOf, requestsIn } from '../link/frames.ts';
import { LegacyLink } from '../link/legacy-link.ts';
import { LinkFailure } from '../link/link-failure.ts';
import { ModernLink, revisionOf } from '../link/modern-link.ts';

interface Running {
  readonly request: RpcRequest;
  readonly stop: AbortController;
}

/** Carries a stdio client's messages to the gateway and back. A request gets one answer, unless it is cancelled. */
export class Relay {
  private readonly modern: ModernLink;
  private readonly legacy: LegacyLink;
  private readonly work = new Set<Promise<void>>();
  private readonly running = new Map<string, Running>();
  /** The gateway's requests stay here until the client answers them. */
  private readonly questions = new Map<string, RequestId>();
  private inputEnded = false;

  constructor(
    endpoint: Endpoint,
    private readonly write: (line: string) => Promise<void>,
  ) {
    this.modern = new ModernLink(endpoint);
    this.legacy = new LegacyLink(endpoint, (frame) => this.deliver(frame));
  }

  take(line: string): void {
    const frame = frameOf(line);
    const done = (frame ? this.forward(frame) : this.write(complaintAbout(line))).finally(() => this.work.delete(done));
    this.work.add(done);
  }

  /** Resolves once every request is answered, except those that never end. */
  async finish(): Promise<void> {
    this.inputEnded = true;
    for (const { request, stop } of this.running.values()) if (request.method === 'subscriptions/listen') stop.abort();
    this.declineQuestions();
    while (this.work.size > 0) await Promise.all(this.work);
    this.legacy.close();
  }

  private async forward(frame: Frame): Promise<void> {
    const [first] = frame.messages;
    const alone = frame.messages.length === 1 ? first : undefined;
    if (alone?.kind === 'notification' && alone.method === 'notifications/cancelled') {
      const cancelled = this.running.get(keyOf(alone.params.requestId ?? null));
      cancelled?.stop.abort();
      // Hanging up cancels a modern request, but the gateway must be told to cancel a legacy one.
      if (!cancelled || revisionOf(cancelled.request)) return;
    }
    for (const message of frame.messages) if (message.kind === 'response') this.questions.delete(keyOf(message.id));

    const stop = new AbortController();
    if (alone?.kind === 'request') this.running.set(keyOf(alone.id), { request: alone, stop });
    await this.exchange(frame, alone?.kind === 'request' && revisionOf(alone) ? this.modern : this.legacy, stop.signal);
    if (alone?.kind === 'request' && this.running.get(keyOf(alone.id))?.stop === stop) {
      this.running.delete(keyOf(alone.id));
    }
  }

  private async exchange(frame: Frame, link: ModernLink | LegacyLink, signal: AbortSignal): Promise<void> {
    const owed = new Map(requestsIn(frame).map(({ id }) => [keyOf(id), id]));
    try {
      for await (const answer of link.send(frame, signal)) {
        for (const message of answer.messages) if (message.kind === 'response') owed.delete(keyOf(message.id));
        await this.deliver(answer);
      }
    } catch (failure) {
      if (signal.aborted) return;
      const error =
        failure instanceof LinkFailure ? failure.error : { code: RPC_ERROR.internal, message: messageOf(failure) };
      // Clients keep standard error in their logs, and often show no more of an error than that there was one.
      console.error(`sluice: ${keyOf(error.message)}`);
      const replies = [...owed.values()].map((id) => encodeResponse(id, { error })).join(',');
      if (replies) await this.write(frame.text.startsWith('[') ? `[${replies}]` : replies);
    }
  }

  private async deliver(frame: Frame): Promise<void> {
    for (const { id } of requestsIn(frame)) this.questions.set(keyOf(id), id);
    await this.write(frame.text);
    if (this.inputEnded) this.declineQuestions();
  }

  /** Unanswered input requests are failed, or their calls would wait for a client that has gone. */
  private declineQuestions(): void {
    const error = { code: RPC_ERROR.internal, message: 'The client has closed.' };
    for (const id of this.questions.values()) this.take(encodeResponse(id, { error }));
  }
}

function complaintAbout(line: string): string {
  const value = tryParseJson(line);
  const { id } = asObject(value);
  const code = value === undefined ? RPC_ERROR.parse : RPC_ERROR.invalidRequest;
  return encodeResponse(isRequestId(id) ? id : null, {
    error: { code, message: 'Each line must be one JSON-RPC 2.0 message.' },
  });
}
