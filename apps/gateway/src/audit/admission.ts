import { AUDIT_UNAVAILABLE, type Refusal } from '@sluice/admission';
import {
  type AuditWriter,
  type Author,
  type Draft,
  type EncryptedPayload,
  encryptPayload,
  type Entry,
  newDraft,
  type Outcome,
  type PayloadPart,
} from '@sluice/audit';
import { asObject, asString, type JsonObject, type Reply } from '@sluice/protocol';
import type { KnownCredentials, MaskCounts } from '@sluice/redaction';
import { estimateTokens } from '@sluice/tokens';
import { type Exchange, StaleSnapshot } from '../exchange.ts';
import { namedWindow } from '../windows/named-window.ts';
import { refusalReply } from '../wire/refusal-reply.ts';
import { argumentsWithoutCredentials, resultWithoutCredentials } from './without-credentials.ts';

const TRACE_PARENT = /^[0-9a-f]{2}-([0-9a-f]{32})-/;

/** Time for the outcome to be written after the last moment at which a call can end. */
const DEADLINE_MARGIN_MS = 30_000;

const UNRECORDED: Readonly<Outcome> = { decision: 'refused', code: 'audit.unavailable' };

/** Hears, once, how an admission has ended. */
export type Reporter = (draft: Draft, outcome: Outcome, exchange: Exchange) => void;

/** The record of one admission in the making. It ends by `record` alone, or by `begin` and then `finish`. */
export class Admission {
  readonly draft: Draft;
  readonly author: Author;
  /** What the answer puts into the context, once it is known. */
  tokens = 0;
  /** How it ended, unless it was refused. */
  outcome: Outcome['outcome'];
  /** Stored with the record, if the tenant captures payloads. */
  arguments: unknown;
  /** What was masked in the server's answer, if anything. `secret` counts the credentials that Sluice gave it. */
  masked: (MaskCounts & { readonly secret?: number }) | undefined;
  /** For a script's run: the credentials that it has tried to send. Its source is kept only once they are all known. */
  stopped: KnownCredentials | undefined;
  private readonly startedMs = performance.now();

  constructor(
    private readonly writer: AuditWriter,
    private readonly report: Reporter,
    kind: string,
    private readonly exchange: Exchange,
  ) {
    const { caller, peer, request, operation } = exchange;
    const actor = { ...caller.credential.actor, client: peer.client ?? caller.credential.actor.client };
    this.author = { actor, sourceIp: caller.visit.sourceIp };
    this.draft = newDraft(kind, this.author);
    this.draft.endpoint = caller.visit.endpoint;
    this.draft.window = namedWindow(exchange);
    this.draft.traceId =
      operation.span?.traceId ??
      asString(asObject(request.params._meta).traceparent ?? peer.headers.traceparent)?.match(TRACE_PARENT)?.[1];
  }

  get id(): string {
    return this.draft.id;
  }

  /** Records an admission that dispatches nothing. False if it could not be written, and so must not be answered. */
  async record(outcome: Outcome): Promise<boolean> {
    const draft = { durationMs: this.elapsedMs(), ...this.draft, ...this.conclude(outcome) };
    const recorded = await this.commit({ type: 'record', draft, payload: this.capturedArguments() });
    this.report(this.draft, recorded ? outcome : UNRECORDED, this.exchange);
    return recorded;
  }

  /** Records a refusal, and returns its reply. */
  async refuse(refusal: Refusal, code: string = refusal.code): Promise<Reply> {
    if (refusal.detail) this.draft.detail = { ...this.draft.detail, ...refusal.detail };
    const recorded = await this.record({ decision: 'refused', code, tokens: estimateTokens(refusal.text) });
    return this.replyFor(recorded ? refusal : AUDIT_UNAVAILABLE);
  }

  replyFor(refusal: Refusal, id = this.id): Reply {
    return refusalReply(refusal, id, this.exchange);
  }

  /** Records the intent to dispatch a call that ends within `withinMs`. False if the call must not be made. */
  async begin(withinMs: number): Promise<boolean> {
    const deadlineMs = Date.now() + withinMs + DEADLINE_MARGIN_MS;
    const payload = this.stopped ? undefined : this.capturedArguments();
    const { run } = this.exchange;
    if (run) this.draft.detail = { ...this.draft.detail, run };
    if (await this.commit({ type: 'intent', draft: this.draft, deadlineMs, payload })) return true;
    // The commit may have gone through with only its answer lost. Then the record must say that nothing was sent.
    void this.finish(UNRECORDED);
    return false;
  }

  /** Ends an intent whose request is not sent after all, and returns the reply. */
  async abandon(refusal: Refusal): Promise<Reply> {
    const detail = refusal.detail && { ...this.draft.detail, ...refusal.detail };
    await this.finish({ decision: 'refused', code: refusal.code, ...(detail && { detail }) });
    return this.replyFor(refusal);
  }

  /** The call has run, so it is answered even if this write has to be tried again later. */
  finish(outcome: Outcome, result?: JsonObject): Promise<void> {
    this.report(this.draft, outcome, this.exchange);
    return this.writer.commitEventually(this.exchange.caller.snapshot.id, {
      type: 'outcome',
      id: this.id,
      outcome: { durationMs: this.elapsedMs(), ...this.conclude(outcome) },
      payload: this.capturedResult(result),
      lateArguments: this.stopped && this.capturedArguments(),
    });
  }

  /** What a script's call brings enters no context, so its tokens are only noted. */
  private conclude(outcome: Outcome): Outcome {
    const { run } = this.exchange;
    this.outcome = outcome.outcome;
    this.tokens = run ? 0 : (outcome.tokens ?? 0);
    if (!run) return outcome;
    return {
      ...outcome,
      tokens: 0,
      detail: { ...this.draft.detail, ...outcome.detail, run, resultTokens: outcome.tokens },
    };
  }

  // The condition is what makes a revocation hold at once: a stale gateway learns of it here, before it dispatches.
  private async commit(entry: Entry): Promise<boolean> {
    const commit = await this.writer.commit(this.exchange.caller.snapshot.id, this.exchange.condition, entry);
    if (commit === 'stale') throw new StaleSnapshot();
    return commit === 'committed';
  }

  private capturedArguments(): EncryptedPayload | undefined {
    const stopped = this.stopped ?? this.exchange.stopped;
    return this.captured('arguments', this.arguments, (value) => argumentsWithoutCredentials(value, stopped));
  }

  private capturedResult(result: JsonObject | undefined): EncryptedPayload | undefined {
    return this.captured('result', result, (value) => resultWithoutCredentials(value, this.exchange.stopped));
  }

  private captured<Value>(
    part: PayloadPart,
    value: Value | undefined,
    mask: (value: Value) => unknown,
  ): EncryptedPayload | undefined {
    const { settings, keys } = this.exchange.caller.snapshot;
    if (!settings.capturePayloads || value === undefined) return undefined;
    const kept = settings.refuseCredentials ? mask(value) : value;
    return kept === undefined ? undefined : encryptPayload(keys.storage, this.id, part, kept);
  }

  private elapsedMs(): number {
    return Math.round(performance.now() - this.startedMs);
  }
}
