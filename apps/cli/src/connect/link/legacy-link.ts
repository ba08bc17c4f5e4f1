import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, asString, encodeNotification, type JsonObject } from '@sluice/protocol';
import { backoffMs } from '@sluice/scheduling';
import { answersIn } from './answers.ts';
import type { Endpoint } from './endpoint.ts';
import { type Frame, frameOf, framesIn, requestsIn } from './frames.ts';
import { LinkFailure } from './link-failure.ts';

const BACKOFF = { firstMs: 500, maxMs: 30_000 };

interface Session {
  readonly greeting: Frame;
  readonly headers: Readonly<Record<string, string>>;
  readonly capabilities: JsonObject;
}

/** Sends the messages of revisions before 2026-07-28, and keeps their session and its GET stream. */
export class LegacyLink {
  private session: Session | undefined;
  /** Later messages wait for the handshake, since they need the session's id. */
  private handshake: Promise<unknown> = Promise.resolve();
  private listening: AbortController | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly onUnasked: (frame: Frame) => Promise<void>,
  ) {}

  async *send(frame: Frame, signal?: AbortSignal): AsyncGenerator<Frame> {
    if (requestsIn(frame)[0]?.method === 'initialize') return yield* await this.initialize(frame);
    yield* answersIn(await this.post(frame, signal), frame, this.endpoint.url);
    const [message] = frame.messages;
    if (message?.kind === 'notification' && message.method === 'notifications/initialized') void this.listen();
  }

  close(): void {
    this.listening?.abort();
  }

  private async post({ text }: Frame, signal: AbortSignal | undefined): Promise<Response> {
    await this.handshake;
    const { session, handshake } = this;
    try {
      return await this.endpoint.post(text, session?.headers ?? {}, signal);
    } catch (error) {
      if (!session || !(error instanceof LinkFailure) || error.status !== 404) throw error;
      // The session is unknown, so nothing was dispatched. A stdio client has no way to hear that it must start anew.
      await (handshake === this.handshake ? this.initialize(session.greeting) : this.handshake);
      return this.endpoint.post(text, this.session?.headers ?? {}, signal);
    }
  }

  private initialize(greeting: Frame): Promise<Frame[]> {
    const answers = this.greet(greeting);
    this.handshake = Promise.allSettled([answers]);
    return answers;
  }

  private async greet(greeting: Frame): Promise<Frame[]> {
    const response = await this.endpoint.post(greeting.text, {});
    const answers: Frame[] = [];
    for await (const answer of answersIn(response, greeting, this.endpoint.url)) answers.push(answer);

    const { result } = answers.flatMap(({ messages }) => messages).find((one) => one.kind === 'response')!.reply;
    const id = response.headers.get('mcp-session-id');
    const version = asString(result?.protocolVersion);
    if (version) {
      const headers = { 'mcp-protocol-version': version, ...(id && { 'mcp-session-id': id }) };
      this.session = { greeting, headers, capabilities: asObject(result?.capabilities) };
    }
    return answers;
  }

  /** The stream also ends when its token expires and when its gateway restarts, so it is reopened until `close`. */
  private async listen(): Promise<void> {
    this.close();
    const { signal } = (this.listening = new AbortController());
    for (let failures = 0, again = false; !signal.aborted; again = true) {
      try {
        const response = await this.endpoint.listen(this.session?.headers ?? {}, signal);
        if (!response.ok) return;
        failures = 0;
        if (again) await this.announceChanges();
        for await (const frame of framesIn(response)) await this.onUnasked(frame);
      } catch {
        // The client's next request meets the same fault, and reports it.
        failures++;
      }
      await sleep(backoffMs(failures, BACKOFF), undefined, { ref: false });
    }
  }

  /** Any list may have changed while no stream was open. */
  private async announceChanges(): Promise<void> {
    for (const list of ['tools', 'prompts', 'resources']) {
      if (!asObject(this.session?.capabilities[list]).listChanged) continue;
      await this.onUnasked(frameOf(encodeNotification(`notifications/${list}/list_changed`))!);
    }
  }
}
