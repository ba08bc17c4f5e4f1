import { parseCookie, parseSetCookie } from 'cookie';

/** Most servers refuse a header that is longer. */
const MAX_CHARS = 8000;
const SENDABLE = /^[ -~]*$/;
const AS_IT_IS = { decode: (value: string) => value };

/**
 * The cookies of one MCP session, by which a load balancer finds the node that holds it. A session never leaves its
 * origin, so `Domain`, `Path` and `Secure` have nothing to decide.
 */
export class CookieJar {
  private readonly cookies = new Map<string, { readonly value: string; readonly expiresMs: number }>();

  get isEmpty(): boolean {
    return this.cookies.size === 0;
  }

  /** Takes a response's `Set-Cookie`. A full jar drops the cookies that were set longest ago. */
  store(setCookie: string | readonly string[] = []): void {
    for (const line of [setCookie].flat()) {
      const { name, value = '', maxAge, expires } = parseSetCookie(line, AS_IT_IS);
      if (!name || !SENDABLE.test(name + value) || name.length + value.length > MAX_CHARS) continue;
      const expiresMs = maxAge === undefined ? (expires?.getTime() ?? Infinity) : Date.now() + maxAge * 1000;
      this.cookies.delete(name);
      if (expiresMs > Date.now()) this.cookies.set(name, { value, expiresMs });
    }
    let chars = 0;
    for (const [name, { value }] of [...this.cookies].toReversed())
      if ((chars += `${name}=${value}; `.length) > MAX_CHARS) this.cookies.delete(name);
  }

  /** Adds the cookies to a request's headers, beside any that an administrator has stored under other names. */
  addTo(headers: Record<string, string>): Record<string, string> {
    const live = [...this.cookies].filter(([, { expiresMs }]) => expiresMs > Date.now());
    if (live.length === 0) return headers;
    const stored = Object.entries(parseCookie(headers.cookie ?? '', AS_IT_IS));
    const all = new Map([...stored, ...live.map(([name, { value }]) => [name, value] as const)]);
    return { ...headers, cookie: [...all].map(([name, value]) => `${name}=${value}`).join('; ') };
  }
}
