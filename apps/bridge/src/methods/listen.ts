import { driverOf } from '@sluice/mcp-client';
import { asArray, asObject, MODERN_VERSION, type Reply } from '@sluice/protocol';
import type { Instance } from '../instances/instance.ts';
import type { Instances } from '../instances/instances.ts';
import type { Listeners } from '../instances/listeners.ts';
import type { Call } from '../requests/call.ts';
import { asTheServers } from './forward.ts';
import { ListenStream } from './listen-stream.ts';
import { forModernServer } from './next-hop.ts';

/** Only following a resource or a task keeps a process alive. A remote server, though, announces only on a session. */
export function listen(call: Call, instances: Instances, listeners: Listeners): Promise<Reply> {
  const { ticket, request } = call;
  const filter = asObject(request.params.notifications);
  const uris = [...new Set(asArray(filter.resourceSubscriptions).filter((uri) => typeof uri === 'string'))];
  const stream = new ListenStream(call, listeners);

  if (ticket.holder !== null && (uris.length > 0 || asArray(filter.taskIds).length > 0)) {
    return instances.use(ticket, async (instance) => {
      const modern = (await instance.ready).protocolVersion === MODERN_VERSION;
      return modern ? passThrough(call, stream, instance) : subscribe(uris, stream, instance);
    });
  }
  if (driverOf(ticket.target).runsProcess || !stream.wantsLists) return stream.serve({});
  return instances.watch(ticket, async (session) => {
    await session.ready;
    return stream.serve({}, session);
  });
}

async function subscribe(uris: readonly string[], stream: ListenStream, instance: Instance): Promise<Reply> {
  const { peer } = (await instance.ready).channel;
  const subscriber = stream.notify.bind(stream, 'notifications/resources/updated');
  try {
    const taken = await Promise.all(uris.map((uri) => instance.subscriptions.add(peer, uri, subscriber)));
    return await stream.serve({ resourceSubscriptions: uris.filter((_, index) => taken[index]) }, instance);
  } finally {
    for (const uri of uris) instance.subscriptions.remove(peer, uri, subscriber);
  }
}

async function passThrough({ request }: Call, stream: ListenStream, instance: Instance): Promise<Reply> {
  const { peer } = (await instance.ready).channel;
  const { resourceSubscriptions, taskIds } = asObject(request.params.notifications);
  const params = forModernServer({ ...request.params, notifications: { resourceSubscriptions, taskIds } });
  const { signal } = stream.ended;
  let served: Promise<Reply> | undefined;

  const reply = await peer
    .request('subscriptions/listen', params, {
      signal,
      onNotification({ method, params: heard }) {
        if (method !== 'notifications/subscriptions/acknowledged') stream.notify(method, heard);
        else (served ??= stream.serve(asObject(heard.notifications), instance)).catch(() => {});
      },
    })
    .catch((error: unknown) => {
      if (served && signal.aborted) return served;
      // Before the acknowledgment the request may yet be tried on a new process.
      if (served) stream.end();
      throw error;
    });
  stream.end();
  return reply.error ? asTheServers(reply) : (served ?? reply);
}
