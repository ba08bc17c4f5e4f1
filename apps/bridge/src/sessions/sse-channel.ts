import { LIMITS } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { type Greeting, sendOneWay, UpstreamFailure, type UrlTarget } from '@sluice/mcp-client';
import { encodeRequest } from '@sluice/protocol';
import type { Channel, OpenOptions } from '../channels/channel.ts';
import { NotTaken } from '../channels/failures.ts';
import { legacyHandshake } from '../channels/initialize.ts';
import { type OutgoingRequest, Peer } from '../channels/peer.ts';
import { Throttle } from '../messages/throttle.ts';
import type { Encoded } from '../messages/verbatim.ts';
import { readSharedStream } from './read-shared-stream.ts';
import { type Address, carrying, keepingNoCookies, postOf, requestTo, withCookies } from './requests.ts';
import { CHECK_ID, SessionCheck, trialOptions, tryHandshake, wasTurnedAway } from './session-check.ts';

/** HTTP+SSE of 2024-11-05: one GET stream is the session and carries every answer, and its first event says where to post. */
export class SseChannel implements Channel {
  readonly transport = 'sse';
  readonly peer: Peer;
  recognised = false;

  private readonly stream = new AbortController();
  private readonly check = new SessionCheck();
  private request: Address;
  private initialized = false;

  constructor(
    private readonly target: UrlTarget,
    private readonly egress: Egress,
    private readonly options: OpenOptions,
  ) {
    this.request = withCookies(requestTo(target, egress));
    this.peer = new Peer((body, request) => this.send(body, request), options.listener);
  }

  async handshake(): Promise<Greeting> {
    this.request = { ...this.request, url: await this.openStream() };
    return legacyHandshake(this.peer, this.options.capabilities, () => (this.initialized = true));
  }

  close(failure: UpstreamFailure): Promise<void> {
    this.peer.end(failure);
    this.stream.abort();
    return Promise.resolve();
  }

  /** Resolves with the endpoint. Whatever ends the stream ends the peer, and with it a handshake that still waits. */
  private openStream(): Promise<URL> {
    const timer = setTimeout(() => {
      void this.close(new UpstreamFailure('timeout', 'The event stream named no endpoint.', false));
    }, LIMITS.connectTimeoutMs);

    return new Promise((resolve) => {
      void readSharedStream(carrying(this.request, this.options.headers()), {
        signal: this.stream.signal,
        peer: this.peer,
        account: this.options.account,
        throttle: new Throttle(),
        onEndpoint: (named) => {
          clearTimeout(timer);
          this.recognised = true;
          resolve(endpointOf(named, this.request.url));
        },
      })
        .then(
          () => this.peer.end(new UpstreamFailure('unreachable', 'The server ended its event stream.', true)),
          (failure: UpstreamFailure) => this.peer.end(this.asSharedFailure(failure)),
        )
        .finally(() => clearTimeout(timer));
    });
  }

  // `too-large` tells a caller that the server answered, which is known of a call only if it was the only one.
  private asSharedFailure(failure: UpstreamFailure): UpstreamFailure {
    if (failure.reason !== 'too-large' || this.peer.waiting === 1) return failure;
    return new UpstreamFailure('unreachable', `The session was closed. ${failure.message}`, true);
  }

  private async send(body: Encoded, request?: OutgoingRequest): Promise<void> {
    // Some servers acknowledge a request only when they have answered it.
    const timeoutMs = request ? LIMITS.callCeilingMs : LIMITS.connectTimeoutMs;
    const own = carrying(this.request, request?.headers ?? this.options.headers());
    const address = this.options.isShared && this.initialized ? keepingNoCookies(own) : own;
    try {
      await sendOneWay(postOf(address, body), timeoutMs, request?.abandoned.signal);
    } catch (error) {
      if (!(error instanceof UpstreamFailure) || !request || !(await this.isForgotten(error, address, request)))
        throw error;
      this.peer.lose(error);
      throw wasTurnedAway(error) ? new NotTaken(error) : error;
    }
  }

  private async isForgotten(
    refusal: UpstreamFailure,
    address: Address,
    { headers }: OutgoingRequest,
  ): Promise<boolean> {
    if (!this.initialized) return false;
    return this.check.isForgotten(refusal, {
      ping: () =>
        sendOneWay(postOf(address, encodeRequest(CHECK_ID, 'ping', {}))).then(
          () => undefined,
          (failure: UpstreamFailure) => failure,
        ),
      openAnother: () => tryHandshake(new SseChannel(this.target, this.egress, trialOptions(this.options, headers))),
    });
  }
}

// Stored credentials go with every post, and they belong to one origin.
function endpointOf(named: string, base: URL): URL {
  const endpoint = URL.canParse(named, base.href) ? new URL(named, base) : undefined;
  if (endpoint?.origin === base.origin) return endpoint;
  const message = `The server's endpoint is on another origin, ${endpoint?.origin}. If that is right, register its URL.`;
  throw new UpstreamFailure('rejected', message, false);
}
