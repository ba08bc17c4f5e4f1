import { LIMITS } from '@sluice/contracts';
import type { Dispatcher } from 'undici';
import { explainFailure } from './explain-failure.ts';

export interface Request {
  readonly method?: 'GET' | 'POST' | 'PUT';
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  readonly signal?: AbortSignal;
}

export interface Answer {
  readonly answered: true;
  readonly status: number;
  readonly headers: Dispatcher.ResponseData['headers'];
  /** The body is cut at `receiverAnswerBytes`. It may echo a secret, so it is shown only through `quoting`. */
  readonly bytes: Buffer;
  readonly text: string;
  readonly retryAfterMs?: number;
}

export type Result = Answer | { readonly answered: false; readonly error: string };

/** Never rejects. A redirect is an answer like any other: following it would hand the records and the token elsewhere. */
export async function request(
  dispatcher: Dispatcher,
  { method = 'POST', url, headers, body, signal }: Request,
): Promise<Result> {
  const stop = new AbortController();
  const abort = () => stop.abort(new Error('The sink was closed.'));
  const timer = setTimeout(
    () => stop.abort(new Error(`No answer within ${LIMITS.receiverTimeoutMs} ms.`)),
    LIMITS.receiverTimeoutMs,
  );
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  try {
    const answer = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers,
      body,
      signal: stop.signal,
    });
    const retryAfterMs = readRetryAfter(answer.headers['retry-after'], Date.now());
    const bytes = await readStart(answer.body);
    return {
      answered: true,
      status: answer.statusCode,
      headers: answer.headers,
      bytes,
      text: bytes.toString(),
      retryAfterMs,
    };
  } catch (error) {
    return { answered: false, error: explainFailure(error) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/** A sign-in page or a site's catch-all answers 200 to anything. The body tells, since frameworks call any text HTML. */
export function isWebPage({ text }: Answer): boolean {
  return /^\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body|meta|script)[\s>]/i.test(text.slice(0, 1024));
}

export const WEB_PAGE = 'a web page, such as one for signing in, which shows no sign of having read the records';

/** The header holds seconds or a date (RFC 9110, 10.2.3). The caller must bound the wait. */
function readRetryAfter(header: string | string[] | undefined, nowMs: number): number | undefined {
  if (typeof header !== 'string') return undefined;
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return Number.isFinite(waitMs) ? Math.max(0, waitMs) : undefined;
}

async function readStart(body: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes >= LIMITS.receiverAnswerBytes) break;
  }
  return Buffer.concat(chunks, Math.min(bytes, LIMITS.receiverAnswerBytes));
}
