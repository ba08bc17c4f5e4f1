import { LIMITS } from '@sluice/contracts';
import { LightSignal } from '@sluice/mcp-client';
import {
  asLogLevel,
  asObject,
  isLoggedAt,
  isObject,
  isRequestId,
  type JsonObject,
  type LogLevel,
  META,
  type Reply,
  type RpcRequest,
} from '@sluice/protocol';
import { retainAll } from '../messages/lease.ts';
import { leasesIn } from '../messages/verbatim.ts';
import type { Call } from '../requests/call.ts';
import { withFormDefaults } from './form-defaults.ts';
import { asInputRequest, mayAskDuring, type Question, UNANSWERED } from './questions.ts';

export function logLevelOf({ params }: RpcRequest): LogLevel | undefined {
  return asLogLevel(asObject(params._meta)[META.logLevel]);
}

/** One request to a server, from its sending to its answer. With questions, that spans several requests to the bridge. */
export class RunningCall {
  readonly signal = new LightSignal();
  taskId: string | undefined;

  private readonly questions = new Map<string, Question>();
  private readonly outcome: Promise<Reply>;
  private readonly method: string;
  /** The request that waits for the answer. A parked call has none. */
  private caller: Call | undefined;
  private onQuestion: (() => void) | undefined;
  /** Gives back the budget for what a parked call keeps. */
  private readonly releases: (() => void)[] = [];
  private settled = false;
  private asked = 0;

  /** `onEnd` gets the questions that are still open when the answer has been collected. */
  constructor(
    call: Call,
    send: (running: RunningCall) => Promise<Reply>,
    private readonly onEnd: (open: Question[], ended: RunningCall) => void,
  ) {
    this.method = call.request.method;
    this.attach(call);
    this.outcome = send(this);
    const settle = (reply?: Reply) => {
      this.settled = true;
      if (reply && !this.caller && !this.signal.aborted) this.keep(reply);
    };
    this.outcome.then(settle, () => settle());
  }

  get takesQuestions(): boolean {
    const open = !this.settled && !this.signal.aborted;
    return open && mayAskDuring(this.method) && this.questions.size < LIMITS.questionsPerCall;
  }

  get asking(): boolean {
    return this.questions.size > 0;
  }

  get inputRequests(): JsonObject {
    return Object.fromEntries([...this.questions].map(([key, { request }]) => [key, asInputRequest(request)]));
  }

  /** The server's answer, or undefined once it waits for one itself. Rejects with `UpstreamFailure`. */
  async next(): Promise<Reply | undefined> {
    // The turn of the event loop lets questions that were sent together be asked together.
    const asked = new Promise<undefined>((resolve) => {
      this.onQuestion = () => setImmediate(() => this.asking && resolve(undefined));
    });
    if (this.asking) this.onQuestion?.();
    await Promise.race([this.outcome.catch(() => {}), asked]);
    this.caller = undefined;
    if (!this.settled && !this.signal.aborted) return undefined;
    this.end(this.takeQuestions());
    return this.outcome;
  }

  /** Gives the server the answers that a retry brings. Questions without one stay open. */
  resume(retry: Call): void {
    this.attach(retry);
    const answers = asObject(retry.request.params.inputResponses);
    for (const [key, question] of this.questions) {
      const result = answers[key];
      if (isObject(result) && this.questions.delete(key)) {
        question.answer({ result: withFormDefaults(question.request, result) });
      }
    }
  }

  cancel(): void {
    this.signal.abort();
    for (const question of this.takeQuestions()) question.answer(UNANSWERED);
    this.end([]);
  }

  ask(question: Question): void {
    this.keep(question.request);
    this.questions.set(`question-${++this.asked}`, question);
    this.onQuestion?.();
  }

  withdraw(requestId: unknown): void {
    for (const [key, { request }] of this.questions) if (request.id === requestId) this.questions.delete(key);
  }

  progress(params: JsonObject): void {
    const { progressToken } = asObject(this.caller?.request.params._meta);
    if (isRequestId(progressToken))
      this.caller?.responder.notify('notifications/progress', { ...params, progressToken });
  }

  log(params: JsonObject): boolean {
    if (!this.caller || !isLoggedAt(logLevelOf(this.caller.request), params.level)) return false;
    this.caller.responder.notify('notifications/message', params);
    return true;
  }

  private attach(call: Call): void {
    this.caller = call;
    call.responder.onDisconnect(() => this.cancel());
  }

  private keep(message: Reply | RpcRequest): void {
    const leases = leasesIn(message);
    if (leases.size > 0) this.releases.push(retainAll(leases));
  }

  private end(open: Question[]): void {
    this.onEnd(open, this);
    // By the next round of the loop, the answer's sender has retained what it needs.
    for (const release of this.releases.splice(0)) setImmediate(release);
  }

  private takeQuestions(): Question[] {
    const open = [...this.questions.values()];
    this.questions.clear();
    return open;
  }
}
