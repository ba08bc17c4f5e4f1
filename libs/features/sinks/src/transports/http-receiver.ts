import type { SinkSecrets } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { tryParseJson, withDoubles } from '@sluice/protocol';
import type { z } from 'zod';
import { type Answer, post, type PostResult } from './post.ts';
import { type Quote, quoting } from './quoting.ts';

/** What Splunk, OpenSearch and OTLP have in common: the sink's headers on each request, and none of them in an error. */
export class HttpReceiver {
  readonly quote: Quote;
  private readonly headers: Readonly<Record<string, string>>;
  private readonly closing = new AbortController();

  constructor(
    target: SinkSecrets,
    private readonly egress: Egress,
    ownHeaders: Readonly<Record<string, string>>,
  ) {
    const given = Object.entries(target.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
    this.headers = { ...Object.fromEntries(given), ...ownHeaders };
    this.quote = quoting(target);
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  post(url: URL, body: string): Promise<PostResult> {
    return post(this.egress, { url, headers: this.headers, body, signal: this.closed });
  }

  describe({ status }: Answer, words?: string): string {
    return `The receiver answered HTTP ${status}${words ? `: ${this.quote(words)}` : '.'}`;
  }

  async close(): Promise<void> {
    this.closing.abort();
  }
}

export function readAnswer<T>({ text }: Answer, schema: z.ZodType<T>): T | undefined {
  return schema.safeParse(withDoubles(tryParseJson(text))).data;
}
