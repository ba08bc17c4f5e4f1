import { Injectable } from '@nestjs/common';
import { accountRefused, AUDIT_UNAVAILABLE, serverBusy, STATE_INVALID } from '@sluice/admission';
import type { Outcome } from '@sluice/audit';
import type { Reply } from '@sluice/protocol';
import { type Cancellation, overallTimeoutMs, UpstreamFailure } from '@sluice/upstream';
import { Connecting } from '../accounts/connecting.ts';
import type { Admission } from '../audit/admission.ts';
import type { Exchange } from '../exchange.ts';
import { concludeAsking } from '../questions/conclude-asking.ts';
import { Continuations } from '../questions/continuations.ts';
import { type Dispatched, Dispatcher, type Outgoing } from './dispatcher.ts';
import { RunningCalls } from './running-calls.ts';
import { ServerSlots } from './server-slots.ts';

/** What the client is told of a dispatched request, and what the record says. */
export interface Conclusion extends Pick<Outcome, 'outcome' | 'code' | 'tokens' | 'detail'> {
  readonly reply: Reply;
}

/** A request that has passed its gates. */
export interface Errand extends Outgoing {
  conclude(dispatched: Dispatched): Conclusion;
}

/** Takes a permitted request to its server: a slot, the intent, the dispatch, the outcome. */
@Injectable()
export class Errands {
  constructor(
    private readonly slots: ServerSlots,
    private readonly running: RunningCalls,
    private readonly continuations: Continuations,
    private readonly dispatcher: Dispatcher,
    private readonly connecting: Connecting,
  ) {}

  run(errand: Errand, admission: Admission, exchange: Exchange): Promise<Reply> {
    return this.running.during(exchange, (cancellation) => this.attempt(errand, admission, exchange, cancellation));
  }

  private async attempt(
    errand: Errand,
    admission: Admission,
    exchange: Exchange,
    cancellation: Cancellation,
  ): Promise<Reply> {
    const { server } = errand;
    admission.draft.connection = server.connection?.name;
    if (server.connection?.ownerId) admission.draft.detail = { ...admission.draft.detail, personal: true };
    const continued = this.continuations.open(errand, exchange);
    if (continued === 'invalid') return admission.refuse(STATE_INVALID);
    if (continued) admission.draft.detail = { ...admission.draft.detail, continues: continued.admissionId };

    // The slot comes before the intent, so that a key revoked while its call waits in line is still stopped.
    if (!(await this.slots.acquire(server, cancellation))) {
      const busy = serverBusy(server.name, server.options.maxConcurrent);
      return admission.refuse(busy, cancellation.cancelled ? 'call.cancelled' : busy.code);
    }
    let dispatched;
    try {
      if (!(await admission.begin(overallTimeoutMs(server.options.timeoutMs))))
        return admission.replyFor(AUDIT_UNAVAILABLE);
      // After the intent, since a request whose snapshot was stale is judged again, and must not find its state spent.
      const refusal = continued && (await this.continuations.spend(server.tenantId, continued));
      if (refusal) {
        await admission.finish({ decision: 'refused', code: refusal.code });
        return admission.replyFor(refusal);
      }
      dispatched = await this.dispatcher.dispatch(errand, continued?.requestState, exchange, cancellation);
    } finally {
      this.slots.release(server);
    }

    const seal = (requestState: unknown) => this.continuations.seal(errand, exchange, admission.id, requestState);
    const { reply, outcome, code, tokens, detail } =
      concludeAsking(dispatched, server, admission, exchange, seal) ??
      this.concludeUnauthorized(dispatched, errand, admission, exchange) ??
      errand.conclude(dispatched);
    const ended: Outcome = { outcome, code, tokens };
    if (detail) ended.detail = { ...admission.draft.detail, ...detail };
    await admission.finish(ended, reply.result);
    return reply;
  }

  /** Only its owner can mend a personal account. No other is tried in its place. */
  private concludeUnauthorized(
    dispatched: Dispatched,
    { server }: Errand,
    admission: Admission,
    { caller }: Exchange,
  ): Conclusion | undefined {
    if (!server.connection?.ownerId || !(dispatched instanceof UpstreamFailure) || dispatched.reason !== 'unauthorized')
      return undefined;
    const refusal = this.connecting.explain(accountRefused(server.name, server.connection.label), caller);
    return { reply: admission.replyFor(refusal), outcome: 'error', code: refusal.code };
  }
}
