import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { type Answer, type HttpRequest, type PostOptions, postRequest, UpstreamFailure } from '@sluice/mcp-client';

const PAUSE_MS = { least: 100, usual: 1000, most: 30_000 };

/**
 * A server that numbers its events may end a request's stream before the answer. The rest is then read by GET, after the
 * pause that the server asked for. The request itself is never sent again.
 */
export async function postResuming(post: HttpRequest, options: PostOptions): Promise<Answer> {
  let lastEventId: string | undefined;
  let pauseMs = PAUSE_MS.usual;
  const attempt = (request: HttpRequest) =>
    postRequest(request, {
      ...options,
      onEventId: (id) => (lastEventId = id),
      onRetry: (ms) => (pauseMs = Math.min(Math.max(ms, PAUSE_MS.least), PAUSE_MS.most)),
    }).catch((failure: UpstreamFailure) => failure);

  const first = await attempt(post);
  if (!(first instanceof UpstreamFailure)) return first;

  const { 'content-type': _, ...headers } = post.headers;
  let failure = first;
  for (let count = 0; count < LIMITS.streamResumptions; count++) {
    if (!lastEventId || !endedEarly(failure)) break;
    await sleep(pauseMs, undefined, { ref: false });
    if (options.signal?.aborted) break;
    const resuming = { ...headers, accept: 'text/event-stream', 'last-event-id': lastEventId };
    const outcome = await attempt({ ...post, method: 'GET', headers: resuming, body: undefined });
    if (outcome instanceof UpstreamFailure) failure = outcome;
    else if (outcome.status < 300) return outcome;
    else break;
  }
  // A refused GET says nothing about the request, which the server took: it must not pass for one that never ran.
  throw failure.reason === 'too-large' ? failure : first;
}

function endedEarly({ reason, mayHaveRun }: UpstreamFailure): boolean {
  return mayHaveRun && (reason === 'malformed' || reason === 'unreachable');
}
