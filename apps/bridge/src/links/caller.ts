import type { Duplex } from 'node:stream';
import { type Log, messageOf } from '@sluice/contracts';
import {
  failureToError,
  FRAME,
  type FrameType,
  Link,
  type RequestHead,
  type ServerDescription,
  type Ticket,
  UpstreamFailure,
  withoutSecrets,
} from '@sluice/mcp-client';
import type { ByteBudget } from '@sluice/overload';
import { dispatch, type Services } from '../methods/dispatch.ts';
import { claimOf } from '../requests/claim.ts';
import { Responder } from '../requests/responder.ts';
import { IncomingRequest } from './incoming-request.ts';

export interface CallerOptions {
  readonly services: Services;
  /** Requests have a budget apart from answers. In one, requests could fill it and then wait for ever for their answers. */
  readonly budget: ByteBudget;
  readonly log: Log;
  readonly onClose: (caller: Caller) => void;
}

interface Exchange {
  readonly incoming: IncomingRequest;
  readonly responder: Responder;
}

/** The bridge's end of the link from one gateway, api or worker, which has proved that it has the bridge key. */
export class Caller {
  private readonly link: Link;
  private readonly descriptions = new Map<number, ServerDescription>();
  private readonly exchanges = new Map<number, Exchange>();
  private isEnding = false;

  constructor(
    socket: Duplex,
    private readonly options: CallerOptions,
  ) {
    this.link = new Link(socket, {
      onFrame: (type, id, payload) => this.receive(type, id, payload),
      onClose: (error) => {
        options.log.debug({ reason: error.message }, 'A link to the bridge closed');
        for (const { responder } of this.exchanges.values()) responder.disconnect();
        options.onClose(this);
      },
    });
  }

  /** Closes the link once every request has its answer. */
  end(): void {
    this.isEnding = true;
    if (this.exchanges.size === 0) this.link.end();
  }

  private receive(type: FrameType, id: number, payload: Buffer): void {
    switch (type) {
      case FRAME.describe:
        this.descriptions.set(id, JSON.parse(payload.toString()) as ServerDescription);
        break;
      case FRAME.forget:
        this.descriptions.clear();
        break;
      case FRAME.head:
        this.open(id, JSON.parse(payload.toString()) as RequestHead);
        break;
      case FRAME.data:
      case FRAME.end:
        this.exchanges.get(id)?.incoming.write(payload, type === FRAME.end);
        break;
      case FRAME.credit:
        this.exchanges.get(id)?.responder.grant(Number(payload.toString()));
        break;
      case FRAME.reset:
        this.exchanges.get(id)?.responder.disconnect();
        break;
      case FRAME.ping:
    }
  }

  private open(id: number, [description, bodyBytes, holder, headers]: RequestHead): void {
    const { tenantId, serverId, revision, target, shareable, personal, egress } = this.descriptions.get(description)!;
    const incoming = new IncomingRequest(this.link, id, bodyBytes);
    const responder = new Responder(this.link, id, () => {
      incoming.release();
      this.exchanges.delete(id);
      if (this.isEnding) this.end();
    });
    const exchange = { incoming, responder };
    this.exchanges.set(id, exchange);
    void this.serve({ tenantId, serverId, revision, target, shareable, personal, egress, holder, headers }, exchange);
  }

  private async serve(ticket: Ticket, { incoming, responder }: Exchange): Promise<void> {
    const { services, budget, log } = this.options;
    try {
      const request = await incoming.read(ticket.tenantId, budget);
      responder.requestId = request.id;
      responder.answer(await dispatch({ ticket: claimOf(ticket, request), request, responder }, services));
    } catch (error) {
      const message = withoutSecrets(messageOf(error), ticket.target);
      if (!(error instanceof UpstreamFailure))
        log.error({ serverId: ticket.serverId, reason: message }, 'The bridge failed on a request');
      responder.answer({ error: failureToError(UpstreamFailure.from(error, 'unreachable').with({ message })) });
    }
  }
}
