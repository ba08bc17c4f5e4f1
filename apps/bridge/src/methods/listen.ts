import { asObject, META, type Reply } from '@sluice/protocol';
import type { UpstreamFailure } from '@sluice/upstream';
import type { Instance } from '../instances/instance.ts';
import type { Instances } from '../instances/instances.ts';
import type { Listeners } from '../instances/listeners.ts';
import type { Call } from './call.ts';

/** Watching keeps no process alive. A remote server, though, can announce a change only on a session. */
export function listen(call: Call, instances: Instances, listeners: Listeners): Promise<Reply> {
  if (call.ticket.target.kind === 'command') return relayChanges(call, listeners);
  return instances.watch(call.ticket, async (session) => {
    await session.ready;
    return relayChanges(call, listeners, session);
  });
}

async function relayChanges(call: Call, listeners: Listeners, session?: Instance): Promise<Reply> {
  const { ticket, request, responder } = call;
  const _meta = { [META.subscriptionId]: request.id };
  const wanted = asObject(request.params.notifications).toolsListChanged === true;
  const notifications = wanted ? { toolsListChanged: true } : {};
  responder.notify('notifications/subscriptions/acknowledged', { notifications, _meta });

  let remove: (() => void) | undefined;
  const failure = await new Promise<UpstreamFailure | void>((end) => {
    const onChange = () => wanted && responder.notify('notifications/tools/list_changed', { _meta });
    remove = listeners.add({ ticket, onChange, end });
    responder.cancellation.onCancel(end);
    void session?.retirement.then(end);
  });
  remove?.();
  if (failure) throw failure;
  return { result: { resultType: 'complete', _meta } };
}
