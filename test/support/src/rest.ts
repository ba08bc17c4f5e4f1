// oxlint-disable-next-line typescript/no-explicit-any -- Tests assert on what came over the wire, whatever it is.
export type Wire = any;

export interface HttpAnswer {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
  readonly body: Wire;
}

export async function readAnswer(response: Response): Promise<HttpAnswer> {
  const { status, headers } = response;
  const text = await response.text();
  const isJson = /[/+]json\b/.test(headers.get('content-type') ?? '');
  return { status, headers, text, body: isJson ? JSON.parse(text) : undefined };
}

/** A REST client. `send` returns any answer; the other methods return the body, and throw unless it succeeded. */
export class Rest {
  constructor(
    readonly base: string,
    readonly token: string,
  ) {}

  as(token: string): Rest {
    return new Rest(this.base, token);
  }

  /** A string or bytes are sent as they are. */
  async send(method: string, path: string, body?: unknown, headers?: Record<string, string>): Promise<HttpAnswer> {
    const response = await fetch(path ? `${this.base}/${path}` : this.base, {
      method,
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    return readAnswer(response);
  }

  readonly get = (path: string): Promise<Wire> => this.succeed('GET', path);
  readonly put = (path: string, body: unknown): Promise<Wire> => this.succeed('PUT', path, body);
  readonly post = (path: string, body?: unknown): Promise<Wire> => this.succeed('POST', path, body);
  readonly patch = (path: string, body: unknown): Promise<Wire> => this.succeed('PATCH', path, body);
  readonly delete = (path: string): Promise<Wire> => this.succeed('DELETE', path);

  /** The items of every page. */
  async all(path: string): Promise<Wire[]> {
    const items: unknown[] = [];
    const first = `${path}${path.includes('?') ? '&' : '?'}limit=1000`;
    for (let next: string | undefined = first; next;) {
      const page = (await this.get(next)) as { items: unknown[]; nextCursor: string | null };
      items.push(...page.items);
      next = page.nextCursor === null ? undefined : `${first}&cursor=${page.nextCursor}`;
    }
    return items;
  }

  private async succeed(method: string, path: string, body?: unknown): Promise<unknown> {
    const answer = await this.send(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }
}
