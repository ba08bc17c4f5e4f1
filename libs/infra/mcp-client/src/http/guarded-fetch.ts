import { type Egress, USER_AGENT } from '@sluice/egress';
import { fetch as undiciFetch, type RequestInit as UndiciInit } from 'undici';

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 1024 * 1024;

export type Fetch = (url: string | URL | Request, init?: object) => Promise<Response>;

/** OAuth libraries take a `fetch`. This one passes the egress guard, is bounded in time and size, and follows no redirect. */
export function guardedFetch({ dispatcher }: Egress): Fetch {
  return async (url, init: UndiciInit = {}) => {
    const target = url instanceof Request ? url.url : url;
    // A library, or `fetch` itself, would otherwise send its own name.
    const headers = {
      ...Object.fromEntries(new Headers(init.headers as Headers | undefined)),
      'user-agent': USER_AGENT,
    };
    const response = await undiciFetch(target, {
      ...init,
      headers,
      dispatcher,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      if ((bytes += chunk.length) > MAX_BYTES) throw new Error('The answer is over 1 MB.');
      chunks.push(chunk);
    }
    return new Response(bytes > 0 ? Buffer.concat(chunks) : null, {
      status: response.status,
      headers: [...response.headers],
    });
  };
}
