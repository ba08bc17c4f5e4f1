import { Doubt, DOUBTS } from './doubt.ts';

const ENDS_IN_HOST = /^[a-z][a-z\d+.-]*:\/\/[^/?#]*[a-z\d\]]$/i;
const AFTER_HOST = /^(?:(?::\d*)?(?:$|[/?#])| [^@]*$)/;
const PLAIN_AUTHORITY = /^[a-z][a-z\d+.-]*:\/\/[^\s/?#@\\]+(?:$|[/?#])/i;

interface PlainUrl {
  /** The origin is in lower case, and has no user or default port. */
  readonly origin: string;
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

export function plainUrl(text: string): PlainUrl | undefined {
  const url = URL.parse(text);
  if (!url?.hostname) return undefined;
  const host = url.hostname.toLowerCase().replace(/\.$/, '');
  const origin = `${url.protocol}//${host}${url.port && `:${url.port}`}`;
  // A path that begins with two slashes must not be taken for a URL again.
  return { origin, host, path: url.pathname.replace(/^\/+/, '/'), query: url.search + url.hash };
}

/** `url` begins with `prefix`. If the prefix ends with a host's name, the URL's host must end there too. */
export function requireSameHost(url: string, prefix: string): void {
  if (ENDS_IN_HOST.test(prefix) && !AFTER_HOST.test(url.slice(prefix.length))) throw new Doubt(DOUBTS.host);
}

/** A rule's `url.host()`. Parsers disagree on where the host is once a user name or a backslash comes before it. */
export function hostOf(text: string): string {
  const url = PLAIN_AUTHORITY.test(text) ? plainUrl(text) : undefined;
  if (!url) throw new Doubt(DOUBTS.url);
  return url.host;
}
