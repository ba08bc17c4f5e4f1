import { Injectable } from '@nestjs/common';
import { AUDIT_UNAVAILABLE } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import {
  asArray,
  asObject,
  encodeNotification,
  EXTENSION,
  type JsonObject,
  META,
  type Reply,
  RPC_ERROR,
} from '@sluice/protocol';
import { Router } from '@sluice/tenants';
import { AuditLog } from '../audit/audit-log.ts';
import { recordableName } from '../audit/without-credentials.ts';
import type { Caller } from '../callers/caller.ts';
import { IdentityHeaders } from '../callers/identity-headers.ts';
import type { Exchange } from '../exchange.ts';
import type { Responder } from '../http/responder.ts';
import { decryptTaskId } from '../tasks/task-ids.ts';
import { NEEDS_TASKS, Tasks } from '../tasks/tasks.ts';
import type { Peer } from '../wire/peer.ts';
import { ChangeStreams } from './change-streams.ts';
import { ClientStream, type Interests, LIST_NAMES } from './client-stream.ts';

/** Opens a client's stream, in each era's way. Both methods resolve when it ends. */
@Injectable()
export class Listening {
  constructor(
    private readonly streams: ChangeStreams,
    private readonly router: Router,
    private readonly identities: IdentityHeaders,
    private readonly tasks: Tasks,
    private readonly audit: AuditLog,
  ) {}

  /** `subscriptions/listen`. */
  async listen(exchange: Exchange): Promise<Reply> {
    const { request, caller, peer, responder } = exchange;
    const filter = asObject(request.params.notifications);
    if (!responder.acceptsStream)
      return { error: { code: RPC_ERROR.invalidRequest, message: 'Listening needs "Accept: text/event-stream".' } };
    if (filter.taskIds !== undefined && !peer.capabilities.extensions?.[EXTENSION.tasks]) return NEEDS_TASKS;

    const interests = permittedOf(filter, caller);
    const { lists, uris, taskIds } = interests;
    if (uris.length > 0) {
      const admission = this.audit.open('resource.subscribe', exchange);
      const detail = { resources: uris.length, uris: uris.slice(0, 10).map((uri) => recordableName(caller, uri)) };
      if (!(await admission.record({ outcome: 'ok', detail }))) return admission.replyFor(AUDIT_UNAVAILABLE);
    }

    const _meta = { [META.subscriptionId]: request.id };
    const stream = new ClientStream(caller, interests, {
      peer,
      responder,
      router: this.router,
      identities: this.identities,
      _meta,
      admitTask: (state, task, id, current) =>
        this.tasks.admitState(state, task, id, { ...exchange, caller: current, condition: undefined }),
    });
    const notifications = {
      ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
      ...(uris.length > 0 && { resourceSubscriptions: uris }),
      ...(taskIds.length > 0 && { taskIds }),
    };
    // The acknowledgment is the first frame, and comes only once nothing can be missed.
    const release = responder.defer();
    const ended = this.streams.hold(stream);
    await stream.follow();
    release(encodeNotification('notifications/subscriptions/acknowledged', { notifications, _meta }));
    await ended;
    return { result: { _meta } };
  }

  /** The GET stream of earlier revisions. */
  async serveLegacy(caller: Caller, peer: Peer, responder: Responder): Promise<void> {
    responder.keepAlive();
    const interests = { lists: LIST_NAMES, uris: [], taskIds: [], logLevel: undefined };
    const ended = this.streams.hold(
      new ClientStream(caller, interests, { peer, responder, router: this.router, identities: this.identities }),
    );
    if (peer.sessionId !== undefined) await this.streams.followSession(peer.sessionId);
    await ended;
  }
}

function permittedOf(filter: JsonObject, caller: Caller): Interests {
  const texts = (list: unknown) =>
    [...new Set(asArray(list).filter((item) => typeof item === 'string'))].slice(0, LIMITS.subscriptionsPerStream);
  return {
    lists: LIST_NAMES.filter((list) => filter[`${list}ListChanged`] === true),
    uris: texts(filter.resourceSubscriptions).filter((uri) => caller.view.offers.locate(uri)),
    taskIds: texts(filter.taskIds).filter((id) => decryptTaskId(caller, id)),
    logLevel: undefined,
  };
}
