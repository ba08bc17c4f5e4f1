import { credentialFor } from '../credentials/credential-for.ts';
import type { Credential } from '../credentials/credential.ts';
import { frameOf } from './frames.ts';
import { errorIn, httpFailure, networkFailure } from './link-failure.ts';
import { readMcpUrl } from './mcp-url.ts';

type HeaderValues = Readonly<Record<string, string>>;

/** HTTP to one MCP URL, under one credential. Any status but a success rejects with `LinkFailure`. */
export class Endpoint {
  private constructor(
    readonly url: URL,
    private readonly credential: Credential,
  ) {}

  static async at(typed: string): Promise<Endpoint> {
    const url = readMcpUrl(typed);
    return new Endpoint(url, await credentialFor(url));
  }

  post(body: string, headers: HeaderValues, signal?: AbortSignal): Promise<Response> {
    const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    return this.send({ method: 'POST', body, signal }, { ...usual, ...headers });
  }

  listen(headers: HeaderValues, signal: AbortSignal): Promise<Response> {
    return this.send({ method: 'GET', signal }, { accept: 'text/event-stream', ...headers });
  }

  /** Sends again only after a challenge, which the gateway gives before it dispatches, and once for each status. */
  private async send(init: RequestInit, headers: HeaderValues): Promise<Response> {
    const met = new Set<number>();
    for (;;) {
      const bearer = await this.credential.bearer();
      const response = await fetch(this.url, {
        ...init,
        headers: { ...headers, ...(bearer && { authorization: `Bearer ${bearer}` }) },
        redirect: 'manual',
      }).catch((error: unknown) => Promise.reject(networkFailure(this.url, error)));
      if (response.ok) return response;

      const text = await response.text().catch(() => '');
      const said = errorIn(frameOf(text));
      // The protocol's own errors are answers, from which a client learns which revision to speak.
      if (said && said.code < 0 && response.status < 500) return new Response(text, { status: response.status });
      // Nobody waits for a stream that reopens in the background, so it opens no browser.
      if (met.has(response.status) || !(await this.meet(response, bearer, init.method === 'POST'))) {
        throw httpFailure(this.url, response, said, this.credential.advice);
      }
      met.add(response.status);
    }
  }

  private async meet({ status, headers }: Response, bearer: string | undefined, attended: boolean): Promise<boolean> {
    if (status === 401) return this.credential.replace(bearer, attended);
    return status === 403 && attended && this.credential.widen(headers.get('www-authenticate') ?? '');
  }
}
