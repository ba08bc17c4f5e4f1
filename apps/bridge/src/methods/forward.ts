import { LIMITS } from '@sluice/contracts';
import {
  asObject,
  forwardableMeta,
  isRequestId,
  type JsonObject,
  MODERN_ENVELOPE,
  MODERN_VERSION,
  type Reply,
  RPC_ERROR,
} from '@sluice/protocol';
import { BRIDGE_FAILURE } from '@sluice/upstream';
import type { Instance } from '../instances/instance.ts';
import type { Call } from './call.ts';

/** Sends a request on, once, changing only what belongs to a hop. */
export async function forward({ request, responder }: Call, instance: Instance): Promise<Reply> {
  const { channel, protocolVersion } = await instance.ready;
  const { progressToken } = asObject(request.params._meta);

  const reply = await channel.peer.request(request.method, forNextHop(request.params, protocolVersion), {
    cancellation: responder.cancellation,
    // The caller keeps the real timeout. This one ends a call whose caller vanished without closing its connection.
    timeoutMs: LIMITS.callCeilingMs,
    onProgress: isRequestId(progressToken)
      ? (progress) => responder.notify('notifications/progress', { ...progress, progressToken })
      : undefined,
  });
  // Or a server could claim, in the bridge's name, that a call did not run.
  return reply.error?.code === BRIDGE_FAILURE ? { error: { ...reply.error, code: RPC_ERROR.internal } } : reply;
}

function forNextHop(params: JsonObject, protocolVersion: string): JsonObject {
  const meta = { ...forwardableMeta(params._meta), ...(protocolVersion === MODERN_VERSION && MODERN_ENVELOPE) };
  return { ...params, _meta: Object.keys(meta).length > 0 ? meta : undefined };
}
