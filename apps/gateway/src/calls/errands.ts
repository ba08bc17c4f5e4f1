import { Injectable } from '@nestjs/common';
import {
  accountRefused,
  accountRequired,
  AUDIT_UNAVAILABLE,
  type PermittedCall,
  type Refusal,
  serverBusy,
  STATE_INVALID,
  UNMARKED_RESULT,
} from '@sluice/admission';
import type { Outcome } from '@sluice/audit';
import { type Cancellation, overallTimeoutMs, UpstreamFailure } from '@sluice/mcp-client';
import type { Reply } from '@sluice/protocol';
import { Connecting } from '../accounts/connecting.ts';
import { Approvals, type Approved } from '../approvals/approvals.ts';
import { Clearances } from '../approvals/clearances.ts';
import { OutsideMarks } from '../approvals/outside-marks.ts';
import type { Admission } from '../audit/admission.ts';
import type { Exchange } from '../exchange.ts';
import { concludeAsking } from '../questions/conclude-asking.ts';
import { type Continuation, Continuations } from '../questions/continuations.ts';
import { BigResults } from '../results/big-results.ts';
import { WindowCharges } from '../windows/window-charges.ts';
import { type Dispatched, Dispatcher, type Outgoing } from './dispatcher.ts';
import { maskDispatched } from './mask-dispatched.ts';
import { RunningCalls } from './running-calls.ts';
import { ServerSlots } from './server-slots.ts';

/** The requests that a window is charged for, and the retrievals of each. A task must stay cancellable from a frozen window. */
const RETRIEVALS = new Map<string, 0 | 1>([
  ['tools/call', 1],
  ['resources/read', 1],
  ['prompts/get', 1],
  ['tasks/get', 1],
  ['completion/complete', 0],
]);

/** What the client is told of a dispatched request, and what the record says. */
export interface Conclusion extends Pick<Outcome, 'outcome' | 'code' | 'tokens' | 'detail'> {
  readonly reply: Reply;
  /** It has more than Sluice's own words, in spite of its `code`. */
  readonly hasContent?: boolean;
  /** It only says how a task is getting on, which costs tokens and no retrieval. */
  readonly onlyStatus?: boolean;
}

/** A request that has passed its gates. */
export interface Errand extends Outgoing {
  /** The call, if it may need approval or be held by what its caller has read. */
  readonly toClear?: PermittedCall | undefined;
  conclude(dispatched: Dispatched): Conclusion | Promise<Conclusion>;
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
    private readonly clearances: Clearances,
    private readonly approvals: Approvals,
    private readonly marks: OutsideMarks,
    private readonly charges: WindowCharges,
    private readonly bigResults: BigResults,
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

    const cleared =
      errand.toClear && (await this.clearances.check(errand.toClear, server, continued, admission, exchange));
    if (cleared?.refusal) return admission.refuse(cleared.refusal);
    const unspent = cleared?.value;
    const approval = unspent ?? continued?.approval;
    if (approval) admission.draft.detail = { ...admission.draft.detail, approval };

    // The slot comes before the intent, so that a key revoked while its call waits in line is still stopped.
    if (!(await this.slots.acquire(server, cancellation))) {
      const busy = serverBusy(server.name, server.options.maxConcurrent);
      return admission.refuse(busy, cancellation.cancelled ? 'call.cancelled' : busy.code);
    }
    const retrievals = RETRIEVALS.get(errand.method);
    const charge = retrievals === undefined ? undefined : this.charges.of(admission, exchange, retrievals);
    let dispatched;
    try {
      if (!(await admission.begin(overallTimeoutMs(server.options.timeoutMs))))
        return admission.replyFor(AUDIT_UNAVAILABLE);
      // After the intent, since a request whose snapshot was stale is judged again, and must find nothing spent.
      const full = charge && (await charge.reserve());
      if (full) return await admission.abandon(full);
      const refusal = await this.commitTo(errand, continued, unspent, admission, exchange);
      if (refusal) {
        await charge?.release();
        return await admission.abandon(refusal);
      }
      dispatched = await this.dispatcher.dispatch(errand, continued?.requestState, exchange, cancellation);
    } finally {
      this.slots.release(server);
    }

    if (unspent && dispatched instanceof UpstreamFailure && !dispatched.mayHaveRun)
      await this.approvals.giveBack(unspent, admission, exchange.caller);
    // Again, so that the time counts from the answer, and a mark that was cleared meanwhile is back.
    const answered = !(dispatched instanceof UpstreamFailure);
    if (server.options.outsideContent && answered && !(await this.marks.set(exchange.caller, server.name))) {
      await charge?.release();
      await admission.finish({ outcome: 'withheld', code: UNMARKED_RESULT.code });
      return admission.replyFor(UNMARKED_RESULT);
    }

    dispatched = maskDispatched(dispatched, admission, exchange);
    const seal = (requestState: unknown) =>
      this.continuations.seal(errand, exchange, { admissionId: admission.id, requestState, approval });
    const bound = this.bigResults.boundFor(server.name, admission, exchange.caller);
    const concluded = await (concludeAsking(dispatched, server, admission, exchange, seal, bound) ??
      this.concludeUnauthorized(dispatched, errand, admission, exchange) ??
      errand.conclude(dispatched));
    const outsideServer = server.options.outsideContent ? server.name : undefined;
    const { reply, outcome, code, tokens, detail } = charge ? await charge.settle(concluded, outsideServer) : concluded;
    const ended: Outcome = { outcome, code, tokens };
    if (detail) ended.detail = { ...admission.draft.detail, ...detail };
    if (admission.masked) ended.detail = { ...admission.draft.detail, ...detail, masked: admission.masked };
    await admission.finish(ended, reply.result);
    return reply;
  }

  /** What must be stored before the request is sent. The approval comes last, so that no other failure uses it up. */
  private async commitTo(
    { server }: Errand,
    continued: Continuation | undefined,
    approval: Approved | undefined,
    admission: Admission,
    { caller }: Exchange,
  ): Promise<Refusal | undefined> {
    // Progress and logs reach the client before the answer does.
    if (server.options.outsideContent && !(await this.marks.set(caller, server.name))) return AUDIT_UNAVAILABLE;
    const refusal = continued && (await this.continuations.spend(server.tenantId, continued));
    return refusal ?? (approval && this.approvals.spend(approval, admission, caller));
  }

  /** Only its owner can mend a personal account. No other is tried in its place. */
  private concludeUnauthorized(
    dispatched: Dispatched,
    { server }: Errand,
    admission: Admission,
    { caller }: Exchange,
  ): Conclusion | undefined {
    if (!(dispatched instanceof UpstreamFailure) || dispatched.reason !== 'unauthorized') return undefined;
    const { name, connection } = server;
    // Some servers list their tools to anyone, and want an account only for a call.
    if (connection ? !connection.ownerId : !caller.snapshot.catalog.accounts.has(name)) return undefined;
    const refusal = this.connecting.explain(
      connection ? accountRefused(name, connection.label) : accountRequired(name),
      caller,
    );
    return { reply: admission.replyFor(refusal), outcome: 'error', code: refusal.code };
  }
}
