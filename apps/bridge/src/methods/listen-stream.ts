import { LOGS_FILTER, type UpstreamFailure } from '@sluice/mcp-client';
import { asObject, forwardableMeta, type JsonObject, META, type Reply } from '@sluice/protocol';
import { LIST_CHANGES } from '../channels/list-changes.ts';
import type { Instance } from '../instances/instance.ts';
import type { Listeners } from '../instances/listeners.ts';
import type { Call } from '../requests/call.ts';
import { isShared } from '../requests/claim.ts';

export class ListenStream {
  readonly ended = new AbortController();

  private readonly lists: readonly string[];
  private readonly logs: boolean;
  private readonly _meta: JsonObject;
  private readonly outcome: Promise<UpstreamFailure | undefined>;
  private settle!: (failure?: UpstreamFailure) => void;
  private acknowledged = false;

  constructor(
    private readonly call: Call,
    private readonly listeners: Listeners,
  ) {
    const { ticket, request, responder } = call;
    const filter = asObject(request.params.notifications);
    this.lists = Object.values(LIST_CHANGES).filter((field) => filter[field] === true);
    this.logs = filter[LOGS_FILTER] === true && ticket.holder !== null && !isShared(ticket);
    this._meta = { [META.subscriptionId]: request.id };
    this.outcome = new Promise((resolve) => (this.settle = resolve));
    responder.onDisconnect(() => this.end());
  }

  get wantsLists(): boolean {
    return this.lists.length > 0;
  }

  /** Acknowledges, and relays until the caller leaves or the instance retires. `followed` is what the server took on. */
  async serve(followed: JsonObject, instance?: Instance): Promise<Reply> {
    const own = [...this.lists, ...(this.logs ? [LOGS_FILTER] : [])].map((field) => [field, true]);
    this.acknowledged = true;
    this.notify('notifications/subscriptions/acknowledged', {
      notifications: { ...followed, ...Object.fromEntries(own) },
    });

    const remove = this.listeners.add({
      ticket: this.call.ticket,
      onChange: (change) => this.lists.includes(LIST_CHANGES[change]) && this.notify(change, {}),
      onLog: (params) => this.logs && this.notify('notifications/message', params),
      end: () => this.end(),
    });
    void instance?.retirement.then((failure) => this.end(failure));
    const failure = await this.outcome;
    remove();
    if (failure) throw failure;
    return { result: { resultType: 'complete', _meta: this._meta } };
  }

  notify(method: string, params: JsonObject): void {
    if (!this.acknowledged) return;
    this.call.responder.notify(method, { ...params, _meta: { ...forwardableMeta(params._meta), ...this._meta } });
  }

  end(failure?: UpstreamFailure): void {
    this.settle(failure);
    this.ended.abort();
  }
}
