import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import {
  type Answer,
  failureOfStatus,
  type Greeting,
  type Intake,
  postRequest,
  sendOneWay,
  UpstreamFailure,
  type UrlTarget,
} from '@sluice/mcp-client';
import { asString, encodeRequest, RPC_ERROR } from '@sluice/protocol';
import type { Channel, OpenOptions } from '../channels/channel.ts';
import { NotTaken } from '../channels/failures.ts';
import { legacyHandshake } from '../channels/initialize.ts';
import { type OutgoingRequest, Peer } from '../channels/peer.ts';
import { skimMessages } from '../messages/skim-messages.ts';
import { Throttle } from '../messages/throttle.ts';
import type { Encoded } from '../messages/verbatim.ts';
import { followStream } from './follow-stream.ts';
import { postResuming } from './post-resuming.ts';
import { type Address, carrying, keepingNoCookies, postOf, requestTo, withCookies } from './requests.ts';
import { CHECK_ID, SessionCheck, trialOptions, tryHandshake, wasTurnedAway } from './session-check.ts';
import { SessionIntake } from './session-intake.ts';

/** Some servers send the headers of their GET stream only with its first event. */
const STREAM_WAIT_MS = 2000;
const DELETE_TIMEOUT_MS = 1000;

/** Streamable HTTP of the 2025 revisions, with a session if the server issues one. */
export class SessionChannel implements Channel {
  readonly transport = 'session';
  readonly peer: Peer;

  private readonly stream = new AbortController();
  private readonly check = new SessionCheck();
  private readonly throttle = new Throttle();
  private request: Address;
  private hasSession = false;
  /** A server may name no session, and keep one by a cookie. */
  private hasCookies = false;
  private initialized = false;
  private closing: Promise<void> | undefined;

  constructor(
    private readonly target: UrlTarget,
    private readonly egress: Egress,
    private readonly options: OpenOptions,
  ) {
    this.request = withCookies(requestTo(target, egress));
    this.peer = new Peer((body, request) => this.send(body, request), options.listener);
  }

  async handshake(): Promise<Greeting> {
    const greeting = await legacyHandshake(this.peer, this.options.capabilities, (protocolVersion) => {
      this.initialized = true;
      this.addHeader('mcp-protocol-version', protocolVersion);
    });

    // The stream opens before the first call, so that a change which that call makes is heard.
    const settled = new Promise<void>((onSettled) => {
      const { peer, throttle, stream, options } = this;
      const { account, reopenStream: reopen } = options;
      void followStream(() => this.address(), { peer, account, throttle, signal: stream.signal, reopen, onSettled });
    });
    await Promise.race([settled, sleep(STREAM_WAIT_MS, undefined, { ref: false })]);
    return greeting;
  }

  close(failure: UpstreamFailure): Promise<void> {
    this.peer.end(failure);
    this.stream.abort();
    return (this.closing ??= this.deleteSession());
  }

  private async send(body: Encoded, request?: OutgoingRequest): Promise<void> {
    if (!request) return sendOneWay(postOf(this.address(), body));
    return this.withIntake((intake) => this.post(body, request, intake));
  }

  private async withIntake<T>(read: (intake: () => Intake) => Promise<T>): Promise<T> {
    const intake = new SessionIntake({ account: this.options.account, throttle: this.throttle, read: skimMessages });
    try {
      return await read(() => intake);
    } finally {
      intake.close();
    }
  }

  private async post(body: Encoded, request: OutgoingRequest, intake: () => Intake): Promise<void> {
    const { id, abandoned } = request;
    const own = this.address(request.headers);
    const address = this.options.isShared && this.initialized ? keepingNoCookies(own) : own;
    const outcome = await postResuming(postOf(address, body), {
      id,
      signal: abandoned.signal,
      intake,
      onMessage: (message) => {
        this.throttle.count(0, 1);
        this.peer.receive(message, id);
      },
    }).catch((failure: UpstreamFailure) => failure);

    const refusal = refusalIn(outcome);
    if (refusal && (await this.isForgotten(refusal, address, request))) {
      this.peer.lose(refusal);
      if (wasTurnedAway(refusal)) throw new NotTaken(refusal);
    }
    if (outcome instanceof UpstreamFailure) throw outcome;
    if (!this.initialized) this.begin(outcome);
    this.peer.receive({ kind: 'response', id, reply: outcome.reply });
  }

  private begin({ status, headers, reply }: Answer): void {
    if (status >= 400) throw failureOfStatus(status, reply.error?.message);
    const sessionId = reply.result && asString([headers['mcp-session-id']].flat()[0]);
    this.hasSession = Boolean(sessionId);
    this.hasCookies = headers['set-cookie'] !== undefined;
    if (sessionId) this.addHeader('mcp-session-id', sessionId);
  }

  private async isForgotten(
    refusal: UpstreamFailure,
    address: Address,
    { headers }: OutgoingRequest,
  ): Promise<boolean> {
    if (!this.initialized || !(this.hasSession || this.hasCookies)) return false;
    return this.check.isForgotten(refusal, {
      ping: () =>
        this.withIntake((intake) =>
          postRequest(postOf(address, encodeRequest(CHECK_ID, 'ping', {})), {
            id: CHECK_ID,
            timeoutMs: LIMITS.connectTimeoutMs,
            intake,
          }),
        ).then(refusalIn, refusalIn),
      openAnother: () =>
        tryHandshake(new SessionChannel(this.target, this.egress, trialOptions(this.options, headers))),
    });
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

function refusalIn(outcome: Answer | UpstreamFailure): UpstreamFailure | undefined {
  if (outcome instanceof UpstreamFailure) return outcome;
  const { status, reply } = outcome;
  // A server of both eras answers an unknown method with 404 too.
  if (!reply.error || reply.error.code === RPC_ERROR.methodNotFound) return undefined;
  return failureOfStatus(status, reply.error.message);
}
