import type { IncomingMessage } from 'node:http';
import { REQUEST_ID_HEADER } from '@sluice/telemetry';

type Request = Pick<IncomingMessage, 'method' | 'headers'>;

const EXPOSED = `www-authenticate, mcp-session-id, retry-after, ${REQUEST_ID_HEADER}`;
const PREFLIGHT_SECONDS = 600;

export function isPreflight({ method, headers }: Request): boolean {
  return method === 'OPTIONS' && headers['access-control-request-method'] !== undefined;
}

/** The headers that let a page read its answer, or undefined if its origin is not listed. Cookies are never allowed. */
export function corsHeaders(request: Request, allowedOrigins: readonly string[]): Record<string, string> | undefined {
  const { origin, 'access-control-request-headers': asked = '' } = request.headers;
  if (origin === undefined || !allowedOrigins.includes(origin)) return undefined;
  const always = { 'access-control-allow-origin': origin, vary: 'origin' };
  if (!isPreflight(request)) return { ...always, 'access-control-expose-headers': EXPOSED };
  return {
    ...always,
    'access-control-allow-methods': 'GET, POST, DELETE',
    // No list would do, since a tool's parameters may travel in headers of their own.
    'access-control-allow-headers': asked,
    'access-control-max-age': String(PREFLIGHT_SECONDS),
  };
}
