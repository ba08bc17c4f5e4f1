import { LIMITS, MIN_SLOW_CALL_SECONDS } from '@sluice/contracts';
import { asObject, asString, isRequestId } from '@sluice/protocol';
import { habitsOf } from '../model/client-habits.ts';
import type { RequestContext } from '../model/request-context.ts';

/** RFC 7240, section 4.3. */
const PREFER_WAIT = /(?:^|,)\s*wait\s*=\s*"?(\d+)/i;

/** How long a request may go unanswered before its client is given a handle. */
export function patienceMsOf({ client, caller, request }: RequestContext): number {
  const asked = asString(client.headers.prefer)?.match(PREFER_WAIT)?.[1];
  const seconds = asked === undefined ? caller.snapshot.settings.slowCallSeconds : Number(asked);
  if (seconds !== null) return Math.max(seconds, MIN_SLOW_CALL_SECONDS) * 1000;
  // Whoever has not even introduced itself is a script such as `curl`, which would not know what to do with a handle.
  if (client.label === null) return Infinity;
  const { waitsOnProgress, patienceMs = LIMITS.slowCallMs } = habitsOf(client);
  return waitsOnProgress && isRequestId(asObject(request.params._meta).progressToken) ? Infinity : patienceMs;
}
