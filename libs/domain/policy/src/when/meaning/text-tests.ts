import type { RE2JS } from 're2js';
import { DOMAIN, isAddressList, requireEach, requireNone } from './addresses.ts';
import { Doubt, DOUBTS } from './doubt.ts';
import { endsFolder, looksLikePath, plainPath, requireNoClimb, unescaped } from './paths.ts';
import { plainUrl, requireSameHost } from './urls.ts';

// Each test answers as CEL's own does, or throws a Doubt. None makes true what CEL makes false, or the reverse.
// `named` says that the rule calls the value a path, as in `args.path`.

const WINDOWS_PATH = /^[a-z]:\\|\\\w[^\\]*\\/i;

export function startsWith(text: string, prefix: string, named: boolean): boolean {
  const holds = text.startsWith(prefix);
  const isPath = named || namesPath(prefix) || looksLikePath(text);
  if (prefix === '' || !isPath) return holds;
  if (!holds) {
    if (namesPath(prefix)) requireNoClimb(text);
    requireNoSpelling(text, prefix, (spelling, part) => spelling.startsWith(part));
    return false;
  }
  // The rule's own ".." is meant, unless the value only completes one.
  requireNoClimb(text.slice(Math.max(prefix.lastIndexOf('/'), prefix.lastIndexOf('\\'), 0)));
  requireSameHost(text, prefix);
  const endsInFolder = /^(?:\/|[a-z]:\\|[a-z][a-z\d+.-]*:\/\/[^/]*\/)[^?#]*[\p{L}\d]$/iu.test(prefix);
  if (endsInFolder && !endsFolder(text.slice(prefix.length))) throw new Doubt(DOUBTS.folder);
  return true;
}

export function endsWith(text: string, suffix: string, named: boolean): boolean {
  const holds = text.endsWith(suffix);
  if (suffix.startsWith('@') || (DOMAIN.test(suffix) && text.includes('@') && !named && !/[/\\]/.test(text))) {
    const isAt = (address: string, end: string) =>
      /^[@.]/.test(end) ? address.endsWith(end) : address.endsWith(`@${end}`) || address.endsWith(`.${end}`);
    if (holds) requireEach(text, (address) => isAt(address, suffix));
    else requireNone(text, (address) => isAt(address, suffix.toLowerCase()));
  } else if (!holds && suffix.includes('@')) {
    requireNone(text, (address) => address.endsWith(suffix.toLowerCase()));
  }
  if (!named && !namesPath(suffix) && !looksLikePath(text)) return holds;
  if (holds && text.includes('\0')) throw new Doubt(DOUBTS.spelling);
  if (!holds) requireNoSpelling(text, suffix, (spelling, part) => spelling.replace(/\/$/, '').endsWith(part));
  return holds;
}

export function contains(text: string, part: string, named: boolean): boolean {
  const holds = text.includes(part);
  if (part.startsWith('@') && DOMAIN.test(part)) {
    if (!holds) requireNone(text, (address) => address.includes(part.toLowerCase()));
    else if (isAddressList(text)) requireEach(text, (address) => address.endsWith(part));
  }
  if (!named && !looksLikePath(text)) return holds;
  if (!holds) requireNoSpelling(text, part, (spelling, wanted) => spelling.includes(wanted));
  else if (namesPath(part) && !part.includes('..')) requireNoClimb(text);
  return holds;
}

/** `test` runs the pattern within the rule's budget. */
export function matches(text: string, program: RE2JS, named: boolean, test: (text: string) => boolean): boolean {
  const holds = test(text);
  const pattern = program.pattern();
  if (/@[^\]]*\\\./.test(pattern) && text.includes('@')) {
    if (!holds) requireNone(text, test);
    else if (!pattern.includes('<') && (pattern.endsWith('$') || isAddressList(text)))
      requireEach(text, (address) => test(address) && endsAtMatch(address, program));
  }

  const hasSeparator = /\/|\\\\/.test(pattern);
  const anchored = /(?<![[\\])\^|\\A/.test(pattern);
  if (!named && !looksLikePath(text) && !(hasSeparator && anchored)) return holds;
  if (hasSeparator && (anchored || holds) && !pattern.includes('\\.\\.')) requireNoClimb(text);
  if (!holds) {
    const rooted = /\^\(?\/[\w(]/.test(pattern);
    if (/\/|\\\./.test(pattern) && spellingsOf(text, rooted).some(test)) throw new Doubt(DOUBTS.spelling);
    return false;
  }
  if (anchored && !hasSeparator && text.includes('/') && !test(plainPath(text))) requireNoClimb(text);
  if (pattern.includes('://')) requireMatchedHost(text, program, test);
  return true;
}

/** Refuses a path with `..` before `split`, `indexOf` or `substring` takes it apart. */
export function unclimbing(text: string, named: boolean): string {
  if (named || looksLikePath(text)) requireNoClimb(text);
  return text;
}

function namesPath(part: string): boolean {
  return (part.includes('/') && /[\p{L}\d]/u.test(part)) || WINDOWS_PATH.test(part);
}

/** A server may take a relative path from its root. */
function spellingsOf(text: string, rooted: boolean): string[] {
  const plain = plainPath(text);
  const isRelative = !plain.startsWith('/') && (plain.includes('/') || !plain.includes(' '));
  return [plain, unescaped(text), ...(rooted && isRelative ? [`/${plain}`] : [])];
}

/** A test that fails for a text must also fail for what the server will make of it. Many file systems ignore case. */
function requireNoSpelling(text: string, part: string, holds: (spelling: string, part: string) => boolean): void {
  if (!/[\p{L}\d]|\.\./u.test(part)) return;
  const fold = (value: string) => (namesPath(part) || /^\.\w/.test(part) ? value.toLowerCase() : value);
  const wanted = fold(WINDOWS_PATH.test(part) ? part.replaceAll('\\', '/') : part);
  const spellings = spellingsOf(text, /^\/[^/]/.test(part));
  if (namesPath(part) && /^\w/.test(part)) spellings.push(spellings[0]!.replace(/^\//, ''));
  if (spellings.some((spelling) => holds(fold(spelling), wanted))) throw new Doubt(DOUBTS.spelling);
}

function endsAtMatch(address: string, program: RE2JS): boolean {
  const matcher = program.matcher(address);
  return matcher.find() && (matcher.end() === address.length || !/[a-z]\)?$/.test(program.pattern()));
}

function requireMatchedHost(text: string, program: RE2JS, test: (text: string) => boolean): void {
  const matcher = program.matcher(text);
  if (/(?<!\\)[a-z\d]\)*$/i.test(program.pattern()) && matcher.find() && matcher.start() === 0)
    requireSameHost(text, text.slice(0, matcher.end()));
  // A wildcard that was meant for a host's name can also match a user name, a query or a fragment.
  const url = /^[^/]*\/\/[^/]*[@?#\\]/.test(text) ? plainUrl(text) : undefined;
  if (url && !test(url.origin + url.path + url.query)) throw new Doubt(DOUBTS.host);
}
