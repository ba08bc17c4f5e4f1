import { maskSecrets } from '@sluice/secrets';
import { type DpopKey, type HttpTarget, withHeaders } from '../model/target.ts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import type { Bearer, Route } from './route.ts';

/** A target with a token stays the same object for as long as the token lasts, so that what is cached for a target serves every call. */
const withTokens = new WeakMap<HttpTarget, { token: string; target: HttpTarget }>();

export function withBearerToken(target: HttpTarget, token: string, dpopKey?: DpopKey): HttpTarget {
  let kept = withTokens.get(target);
  if (kept?.token !== token) {
    const authorization = `${dpopKey ? 'DPoP' : 'Bearer'} ${token}`;
    withTokens.set(target, (kept = { token, target: { ...withHeaders(target, { authorization }), dpopKey } }));
  }
  return kept.target;
}

type Send<T> = (route: Route) => Promise<T>;

/** Sends with the newest token, and once more if the server turned that away and another is to be had. */
export function withBearer<T>(route: Route, send: Send<T>): Promise<T> {
  return route.bearer ? attempt(route.bearer, send, true) : send(route);
}

async function attempt<T>(bearer: Bearer, send: Send<T>, mayRetry: boolean): Promise<T> {
  const token = await bearer.token();
  try {
    return await send(bearer.routeWith(token));
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    const { reason, message, mayHaveRun, status } = error;
    // A second 401 is not reported, or it would cost one more refresh. A 403 may name scopes to remember.
    const reports = reason === 'unauthorized' && !mayHaveRun && (mayRetry || status === 403);
    if (reports && (await bearer.refused(token, error)) && mayRetry) return attempt(bearer, send, false);
    throw error.with({ message: maskSecrets(message, [token]) });
  }
}
