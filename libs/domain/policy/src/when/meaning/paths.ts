import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { Doubt, DOUBTS } from './doubt.ts';
import { plainUrl } from './urls.ts';

/** A proxy, a framework and a handler may each decode once. */
const DECODINGS = 3;

/** Servlet containers ignore what follows a semicolon, and Windows a trailing space. */
const CLIMB = /(?:^(?:[a-z]:)?|\/)\.\. *(?:$|[/;?#\0])/i;

/** Prose may mention a path, but has a space before its first slash, or after a comment's opening. */
const BEGINS_AS_PATH = /^\s*(?:[/\\]+[^\s/\\*]|[^\s/\\]+(?:[/\\]|$))/;

export function looksLikePath(text: string): boolean {
  return BEGINS_AS_PATH.test(text);
}

/** Undoes every escape that some server undoes. URL parsers also drop tabs and line breaks. */
export function unescaped(path: string): string {
  let text = path;
  for (let round = 0; round < DECODINGS && text.includes('%'); round++) text = unescape(text);
  return text
    .normalize('NFKC')
    .replace(/[\t\r\n]/g, '')
    .replaceAll('\\', '/')
    .trim();
}

/** Where `..` leads depends on links and on the server's own root, so it is never resolved in the caller's favour. */
export function requireNoClimb(path: string): void {
  if (CLIMB.test(unescaped(path))) throw new Doubt(DOUBTS.climbs);
}

/** What a lenient server takes a path or a URL for. */
export function plainPath(path: string): string {
  const url = plainUrl(path);
  if (url) return url.origin + plainPath(url.path) + url.query;
  const text = unescaped(path).split('\0', 1)[0]!;
  return text && posix.normalize(text);
}

/** Whether a text that follows a folder's name stays within that folder. A file's extension or more words may follow too. */
export function endsFolder(rest: string): boolean {
  return /^(?:$|[/\\?#]|[. ][^/\\]*$)/.test(rest);
}

export function within(path: string, folder: string): boolean {
  const holds = (inner: string, outer: string) => {
    const stem = /[/\\]$/.test(outer) ? outer.slice(0, -1) : outer;
    return outer !== '' && inner.startsWith(stem) && /^(?:$|[/\\])/.test(inner.slice(stem.length));
  };
  const inside = holds(path, folder);
  requireNoClimb(inside ? path.slice(folder.length) : path);
  const rootless = (text: string) =>
    plainPath(text)
      .toLowerCase()
      .replace(/^\/(?=.)/, '');
  if (!inside && holds(rootless(path), rootless(folder))) throw new Doubt(DOUBTS.spelling);
  return inside;
}
