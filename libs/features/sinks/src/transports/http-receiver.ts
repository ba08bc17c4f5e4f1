import type { SinkTarget, SinkType } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { tryParseJson, withDoubles } from '@sluice/protocol';
import type { Dispatcher } from 'undici';
import type { z } from 'zod';
import { type Quote, quoting } from './quoting.ts';
import { type Answer, isWebPage, type Request, request, type Result, WEB_PAGE } from './request.ts';

/** What the receivers with an API of their own have in common: the sink's headers on each request, and none of them in an error. */
export class HttpReceiver {
  readonly quote: Quote;
  readonly headers: Readonly<Record<string, string>>;
  private readonly dispatcher: Dispatcher;
  private readonly closing = new AbortController();

  constructor(
    target: SinkTarget<Exclude<SinkType, 'file'>>,
    egress: Egress,
    ownHeaders: Readonly<Record<string, string>>,
  ) {
    const given = Object.entries(target.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
    this.headers = { ...Object.fromEntries(given), ...ownHeaders };
    this.dispatcher = egress.dispatcherTrusting(target);
    this.quote = quoting(target);
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  post(url: URL, body: Request['body'], headers?: Request['headers']): Promise<Result> {
    return this.request({ url, body, headers: { ...this.headers, ...headers } });
  }

  request(given: Request): Promise<Result> {
    return request(this.dispatcher, { ...given, signal: this.closed });
  }

  describe(answer: Answer, words?: string): string {
    const start = `The receiver answered HTTP ${answer.status}`;
    if (answer.status < 300 && isWebPage(answer)) return `${start} with ${WEB_PAGE}.`;
    return `${start}${words ? `: ${this.quote(words)}` : '.'}`;
  }

  async close(): Promise<void> {
    this.closing.abort();
  }
}

export function readAnswer<T>({ text }: Answer, schema: z.ZodType<T>): T | undefined {
  return schema.safeParse(withDoubles(tryParseJson(text))).data;
}
