import { Injectable } from '@nestjs/common';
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
import { recordableName } from '../../audit/without-credentials.ts';
import { IdentityHeaders } from '../../auth/identity-headers.ts';
import { Responder } from '../../http/responder.ts';
import { LargeAnswers } from '../../large/large-answers.ts';
import type { Caller } from '../../model/caller.ts';
import type { ClientInfo } from '../../model/client-info.ts';
import type { RequestContext } from '../../model/request-context.ts';
import { decryptTaskId } from '../../model/task-ids.ts';
import { CallPipeline } from '../../pipeline/call-pipeline.ts';
import { fromSnapshot } from '../lists/ready-answer.ts';
import { NEEDS_TASKS, TaskMethods } from '../tasks/task-methods.ts';
import { ClientStream, type Interests, LIST_NAMES } from './client-stream.ts';
import { StreamRegistry } from './stream-registry.ts';

/** Opens a client's stream, in each era's way. Both methods resolve when the stream ends. */
@Injectable()
export class ListenMethod {
  constructor(
    private readonly streams: StreamRegistry,
    private readonly router: Router,
    private readonly identities: IdentityHeaders,
    private readonly large: LargeAnswers,
    private readonly tasks: TaskMethods,
    private readonly pipeline: CallPipeline,
  ) {}

  /** `subscriptions/listen`. */
  async listen(context: RequestContext): Promise<Reply> {
    const { request, caller, client, responder } = context;
    const filter = asObject(request.params.notifications);
    if (!responder.acceptsStream)
      return { error: { code: RPC_ERROR.invalidRequest, message: 'Listening needs "Accept: text/event-stream".' } };
    if (filter.taskIds !== undefined && !client.capabilities.extensions?.[EXTENSION.tasks]) return NEEDS_TASKS;

    const interests = permittedOf(filter, caller);
    const { lists, uris, taskIds } = interests;
    if (uris.length > 0) {
      const detail = { resources: uris.length, uris: uris.slice(0, 10).map((uri) => recordableName(caller, uri)) };
      const { reply, refusal } = await this.pipeline.run(
        fromSnapshot('resource.subscribe', () => ({ reply: { result: {} }, detail })),
        context,
      );
      if (refusal) return reply;
    }

    const _meta = { [META.subscriptionId]: request.id };
    const stream = new ClientStream(caller, interests, {
      client,
      responder,
      router: this.router,
      identities: this.identities,
      large: this.large,
      _meta,
      admitTask: (state, task, id, current) => this.tasks.admitState(state, task, id, { ...context, caller: current }),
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
  async serveLegacy(caller: Caller, client: ClientInfo, responder: Responder): Promise<void> {
    responder.keepAlive();
    const interests = { lists: LIST_NAMES, uris: [], taskIds: [], logLevel: undefined };
    const ended = this.streams.hold(
      new ClientStream(caller, interests, {
        client,
        responder,
        router: this.router,
        identities: this.identities,
        large: this.large,
      }),
    );
    if (client.sessionId !== undefined) await this.streams.followSession(client.sessionId);
    await ended;
  }
}

function permittedOf(filter: JsonObject, caller: Caller): Interests {
  const texts = (list: unknown) =>
    [...new Set(asArray(list).filter((item) => typeof item === 'string'))].slice(0, LIMITS.subscriptionsPerStream);
  return {
    lists: LIST_NAMES.filter((list) => filter[`${list}ListChanged`] === true),
    uris: texts(filter.resourceSubscriptions).filter((uri) => caller.view.resourcesAndPrompts.locate(uri)),
    taskIds: texts(filter.taskIds).filter((id) => decryptTaskId(caller, id)),
    logLevel: undefined,
  };
}
