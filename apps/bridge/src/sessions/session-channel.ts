import { setTimeout as sleep } from 'node:timers/promises';
import type { Egress } from '@sluice/egress';
import { failureOfStatus, sendOneWay, type UpstreamFailure, type UrlTarget } from '@sluice/mcp-client';
import { asString, RPC_ERROR } from '@sluice/protocol';
import type { Channel, Greeting, OpenOptions } from '../channels/channel.ts';
import { NotTaken } from '../channels/failures.ts';
import { legacyHandshake } from '../channels/initialize.ts';
import { type OutgoingRequest, Peer } from '../channels/peer.ts';
import { followStream } from './follow-stream.ts';
import { postResuming } from './post-resuming.ts';
import { type Address, carrying, postOf, requestTo } from './requests.ts';
import { isUnknownSession } from './unknown-session.ts';

/** Some servers send the headers of their GET stream only with its first event. */
const STREAM_WAIT_MS = 2000;
const DELETE_TIMEOUT_MS = 1000;

/** Streamable HTTP of the 2025 revisions, with a session if the server issues one. */
export class SessionChannel implements Channel {
  readonly transport = 'session';
  readonly peer: Peer;

  private readonly stream = new AbortController();
  private request: Address;
  private hasSession = false;
  private initialized = false;
  private closing: Promise<void> | undefined;

  constructor(
    target: UrlTarget,
    egress: Egress,
    private readonly options: OpenOptions,
  ) {
    this.request = requestTo(target, egress);
    this.peer = new Peer((body, request) => this.send(body, request), options.listener);
  }

  async handshake(): Promise<Greeting> {
    const greeting = await legacyHandshake(this.peer, this.options.capabilities, (protocolVersion) => {
      this.initialized = true;
      this.addHeader('mcp-protocol-version', protocolVersion);
    });

    // The stream opens before the first call, so that a change which that call makes is heard.
    const settled = new Promise<void>((onSettled) => {
      const { peer, stream, options } = this;
      void followStream(() => this.address(), { peer, signal: stream.signal, reopen: options.reopenStream, onSettled });
    });
    await Promise.race([settled, sleep(STREAM_WAIT_MS, undefined, { ref: false })]);
    return greeting;
  }

  close(failure: UpstreamFailure): Promise<void> {
    this.peer.end(failure);
    this.stream.abort();
    return (this.closing ??= this.deleteSession());
  }

  private async send(body: string, request?: OutgoingRequest): Promise<void> {
    if (!request) return sendOneWay(postOf(this.address(), body));
    try {
      return await this.ask(body, request);
    } catch (error) {
      if (!this.hasSession || !isUnknownSession(error)) throw error;
      this.peer.lose(error);
      throw new NotTaken(error);
    }
  }

  private async ask(body: string, { id, abandoned, headers: own }: OutgoingRequest): Promise<void> {
    const { status, headers, reply } = await postResuming(postOf(this.address(own), body), {
      id,
      signal: abandoned.signal,
      onMessage: (message) => this.peer.receive(message, id),
    });
    if (status >= 400) {
      const refusal = failureOfStatus(status, reply.error?.message);
      // A server of both eras answers an unknown method with 404 too.
      const forgotten = this.hasSession && isUnknownSession(refusal) && reply.error?.code !== RPC_ERROR.methodNotFound;
      if (forgotten || !this.initialized) throw refusal;
    }

    const sessionId = this.initialized ? undefined : asString(headers['mcp-session-id']);
    if (sessionId) {
      this.hasSession = true;
      this.addHeader('mcp-session-id', sessionId);
    }
    this.peer.receive({ kind: 'response', id, reply });
  }

  private address(headers = this.options.headers()): Address {
    return carrying(this.request, headers);
  }

  private addHeader(name: string, value: string): void {
    this.request = { ...this.request, headers: { ...this.request.headers, [name]: value } };
  }

  // The DELETE is a courtesy: a server that refuses or misses it lets the session expire.
  private async deleteSession(): Promise<void> {
    if (this.hasSession) await sendOneWay({ ...this.address(), method: 'DELETE' }, DELETE_TIMEOUT_MS).catch(() => {});
  }
}
