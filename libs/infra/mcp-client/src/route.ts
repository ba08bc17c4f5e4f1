import type { Egress } from '@sluice/egress';
import type { Dispatcher } from 'undici';
import type { HttpRequest } from './http/transfer.ts';
import { credentialsWith } from './target-secrets.ts';
import { type UrlTarget, withHeaders } from './target.ts';
import type { UpstreamFailure } from './upstream-failure.ts';

/** A stateless MCP endpoint: a server of either era, or the bridge standing in for one. */
export interface Route {
  readonly dispatcher: Dispatcher;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** Undefined for `initialize`, which comes before a revision is agreed. */
  readonly protocolVersion: string | undefined;
  /** What the server is given, and must not hand on. */
  readonly credentials: readonly string[];
  /** Present on a route to the bridge. */
  readonly ticket?: (body: string) => string;
  /** Present for an account that uses OAuth. */
  readonly bearer?: Bearer;
}

/** Gives a route its token anew for each request, so that one which is kept for long never holds a stale one. */
export interface Bearer {
  /** Rejects with `UpstreamFailure`. */
  token(): Promise<string>;
  /** Hears that the server turned a token away. True if there is now another to try. */
  refused(token: string, failure: UpstreamFailure): Promise<boolean>;
  routeWith(token: string): Route;
}

/** A target lasts as long as its server's settings do, and every call needs its URL. */
const parsedUrls = new WeakMap<UrlTarget, URL>();

/** `added` are headers for this route alone, with names in lower case. */
export function directRoute(
  egress: Egress,
  target: UrlTarget,
  protocolVersion: string | undefined,
  added?: UrlTarget['headers'],
): Route {
  let url = parsedUrls.get(target);
  if (!url) parsedUrls.set(target, (url = new URL(target.url)));
  return {
    dispatcher: egress.dispatcherFor(target.tls),
    url,
    headers: (added ? withHeaders(target, added) : target).headers,
    protocolVersion,
    credentials: credentialsWith(target, added),
  };
}

/** Built from nothing but the route, so that no header of the caller's can reach a server. */
export function postTo(route: Route, body: string): HttpRequest {
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...route.headers,
  };
  if (route.protocolVersion) headers['mcp-protocol-version'] = route.protocolVersion;
  return { dispatcher: route.dispatcher, url: route.url, method: 'POST', headers, body };
}
