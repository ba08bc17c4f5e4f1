import { exchange, readEventStream, readMessages, type Route } from '@sluice/mcp-client';
import { type ClientCapabilities, MODERN_VERSION, type RpcMessage } from '@sluice/protocol';
import { announcementIntake } from './announcement-intake.ts';

export interface ChangeObserver {
  /** No change is missed after this call. */
  onOpen(): void;
  onChange(): void;
}

/** Follows a server's announcements until the stream ends. Returns false if the server turns out to offer none. */
export async function followChanges(
  tenantId: string,
  route: Route,
  capabilities: ClientCapabilities,
  signal: AbortSignal,
  observer: ChangeObserver,
): Promise<boolean> {
  function receive(message: RpcMessage): void {
    if (message.kind !== 'notification') return;
    if (message.method === 'notifications/subscriptions/acknowledged') observer.onOpen();
    if (message.method.endsWith('/list_changed')) observer.onChange();
  }

  if (route.protocolVersion === MODERN_VERSION) {
    const params = { notifications: { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true } };
    const { reply } = await exchange(route, 'subscriptions/listen', params, {
      capabilities,
      signal,
      intake: () => announcementIntake(tenantId),
      onNotification: receive,
    });
    return !reply.error;
  }

  const headers = { ...route.headers, ...(route.protocolVersion && { 'mcp-protocol-version': route.protocolVersion }) };
  await readEventStream(
    { dispatcher: route.dispatcher, url: route.url, headers },
    {
      signal,
      intake: announcementIntake(tenantId),
      onOpen: () => observer.onOpen(),
      onEvent: ({ data }) => readMessages(data).forEach(receive),
    },
  );
  return true;
}
