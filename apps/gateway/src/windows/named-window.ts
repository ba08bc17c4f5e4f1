import { asObject } from '@sluice/protocol';
import type { Exchange } from '../exchange.ts';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The id of the window that a request names: undefined if it names none, and null if the name is no id. */
export function namedWindow({ caller, peer, request }: Exchange): string | null | undefined {
  const named =
    caller.credential.window ?? peer.headers['sluice-window'] ?? asObject(request.params._meta)['sluice/window'];
  if (named === undefined || named === null) return undefined;
  return typeof named === 'string' && UUID.test(named) ? named.toLowerCase() : null;
}
