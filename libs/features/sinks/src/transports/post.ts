import { LIMITS, messageOf } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';

export interface Post {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly signal?: AbortSignal;
}

export interface Answer {
  readonly answered: true;
  readonly status: number;
  /** The text is cut at `receiverAnswerBytes`. It may echo a secret, so it is shown only through `quoting`. */
  readonly text: string;
  readonly retryAfterMs?: number;
}

export type PostResult = Answer | { readonly answered: false; readonly error: string };

/** Never rejects. A redirect is an answer like any other: following it would hand the records and the token elsewhere. */
export async function post(egress: Egress, { url, headers, body, signal }: Post): Promise<PostResult> {
  const stop = new AbortController();
  const abort = () => stop.abort(new Error('The sink was closed.'));
  const timer = setTimeout(
    () => stop.abort(new Error(`No answer within ${LIMITS.receiverTimeoutMs} ms.`)),
    LIMITS.receiverTimeoutMs,
  );
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  try {
    const answer = await egress.dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: 'POST',
      headers,
      body,
      signal: stop.signal,
    });
    const retryAfterMs = readRetryAfter(answer.headers['retry-after'], Date.now());
    return { answered: true, status: answer.statusCode, text: await readStart(answer.body), retryAfterMs };
  } catch (error) {
    return { answered: false, error: messageOf(error) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/** The header holds seconds or a date (RFC 9110, 10.2.3). The caller must bound the wait. */
function readRetryAfter(header: string | string[] | undefined, nowMs: number): number | undefined {
  if (typeof header !== 'string') return undefined;
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return Number.isFinite(waitMs) ? Math.max(0, waitMs) : undefined;
}

async function readStart(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes >= LIMITS.receiverAnswerBytes) break;
  }
  return Buffer.concat(chunks, Math.min(bytes, LIMITS.receiverAnswerBytes)).toString();
}
