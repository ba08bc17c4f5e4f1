import { Problem } from '@sluice/contracts';
import { isOpaque, natureOf } from './secret-names.ts';

/** Stands for a secret wherever Sluice shows text that held one. */
export const SECRET_MASK = '[secret]';

type Span = readonly [start: number, end: number];

/** Digits and a slash after the colon are a port, and what follows is a path. */
const URL_LOGIN = /(?<=:\/\/[^:/@\s]{0,200}:)(?!\d+\/)\S{1,500}(?=@)/g;
/** The start of `name=value`, `Name: value` or `"name": "value"`, as in a query, a connection string or JSON. */
const NAME = /(?<![\w.-])([\w.-]{1,100})(?:=|:(?!\/\/) ?|"\s?:\s?)(["']?)(?:(?:Bearer|Basic|Token) )?/g;
/** After `@`, such a word pins a package or an image. */
const LONG_WORD = /(?<![\w+%~-]|@|@sha256:)[\w+%~-]{16,}=*(?![\w&])/g;
/** In a query, where keys are often passed under odd names, this is enough. */
const LETTERS_AND_DIGITS = /^(?=.*\d)(?=.*[a-z])[\w%+=-]{8,}$/i;
const WORD = /^[\w-]+$/;
const MAX_VALUE_LENGTH = 4000;
const OPTION = /^--?[\w-]+$/;
const NAME_AND_REST = /^([\w.-]+)(?:=|:(?!\/\/) ?)(?:(?:Bearer|Basic|Token) )?(.+)$/ds;
/** A template's input, a variable that the program fills in, a switch, or a mask. */
const NO_SECRET = /^(\{\{.*\}\}|\$\{\w+\}|\$[A-Z_]+|true|false|none|\[secret\])$/;

export function isPath(text: string): boolean {
  return /^(~|\.{1,2})?\/(?!\/)[^\s+=]*$/.test(text);
}

/** Under a secret's name this is no key that happens to begin with a slash, but the file that holds one. */
export function isPlainPath(text: string): boolean {
  return isPath(text) && (/\.\w+$/.test(text) || !/[A-Z]/.test(text) || !/\d/.test(text));
}

/** The secrets within a URL, a connection string or the like, which are known by their names or their looks. */
export function secretsInText(text: string): string[] {
  return spansInText(text).map((span) => text.slice(...span));
}

export function secretsInArguments(args: readonly string[]): string[] {
  return args.flatMap((text, at) => spansInArgument(text, args[at - 1]).map((span) => text.slice(...span)));
}

export function maskUrl(url: string): string {
  return withMasks(url, spansInText(url));
}

export function maskArguments(args: readonly string[]): string[] {
  return args.map((text, at) => withMasks(text, spansInArgument(text, args[at - 1])));
}

/**
 * Puts a stored URL's secrets back in place of the masks of one that was read, edited and sent again. Undefined if that
 * can't be done, or would move a secret to where it shows or to another origin.
 */
export function unmaskUrl(given: string, stored: string | undefined): string | undefined {
  if (!given.includes(SECRET_MASK)) return given;
  const secrets = secretsInText(stored ?? '');
  const whole = given.replaceAll(SECRET_MASK, (mask) => secrets.shift() ?? mask);
  const isSameHost = stored !== undefined && URL.parse(whole)?.origin === URL.parse(stored)?.origin;
  return isSameHost && !whole.includes(SECRET_MASK) && maskUrl(whole) === given ? whole : undefined;
}

/** Puts stored arguments back in place of their masked form, which must be unchanged: any other command line is another party. */
export function wholeArguments(given: string[], stored: readonly string[] | undefined): string[] {
  if (!given.some((text) => text.includes(SECRET_MASK))) return given;
  return stored && JSON.stringify(maskArguments(stored)) === JSON.stringify(given) ? [...stored] : askAgain('args');
}

export function wholeUrl(given: string, stored: string | undefined): string {
  return unmaskUrl(given, stored) ?? askAgain('url');
}

function askAgain(field: string): never {
  const message = 'A stored secret does not follow this change. Write it in place of [secret].';
  throw Problem.at(field, 'secret.missing', message);
}

function spansInArgument(text: string, previous = ''): Span[] {
  const nature = OPTION.test(previous) ? natureOf(previous) : 'unknown';
  if (nature === 'secret' && !/^(-\w|--[a-z-]+(=.*)?)$/.test(text)) return mayBeSecret(text) ? [[0, text.length]] : [];
  if (isPath(text) || OPTION.test(text) || (nature === 'setting' && WORD.test(text))) return [];
  const pair = NAME_AND_REST.exec(text);
  if (pair && !mayBeSecret(pair[2]!)) return [];
  return pair && natureOf(pair[1]!) === 'secret' ? [pair.indices![2]!] : spansInText(text);
}

function mayBeSecret(value: string): boolean {
  return value !== '' && !NO_SECRET.test(value) && !isPlainPath(value);
}

/** A value ends at its closing quote, or else where the next parameter of its query or connection string begins. */
function namedValuesIn(text: string) {
  return [...text.matchAll(NAME)].map(({ 0: opening, 1: name, 2: quote, index }) => {
    const inQuery = /[?&]/.test(text.charAt(index - 1));
    const ending = quote ? new RegExp(`(?<!\\\\)${quote}`) : inQuery ? /[&#\s"']/ : text.includes(';') ? /;/ : /\s/;
    const start = index + opening.length;
    const value = text.slice(start, start + MAX_VALUE_LENGTH).split(ending, 1)[0]!;
    return { nature: natureOf(name!), value, inQuery, span: [start, start + value.length] as Span };
  });
}

function spansInText(text: string): Span[] {
  const spanOf = ({ index, 0: match }: RegExpExecArray): Span => [index, index + match.length];
  // A host's name is no secret, however it looks: it is looked up in the open.
  const hosts = [...text.matchAll(/(?<=:\/\/(?:[^/\s]{0,700}@)?)[\w.:-]+(?=[/?#\s]|$)/g)].map(spanOf);
  const named = namedValuesIn(text).filter(({ value }) => mayBeSecret(value));
  const settings = named.filter(({ nature, value }) => nature === 'setting' && WORD.test(value));
  const plain = [...hosts, ...settings.map(({ span }) => span)];
  const guessed = [
    ...named
      .filter(({ nature, value, inQuery }) => nature === 'secret' || (inQuery && LETTERS_AND_DIGITS.test(value)))
      .map(({ span }) => span),
    ...[...text.matchAll(LONG_WORD)].filter(([word]) => isOpaque(word)).map(spanOf),
  ];
  const logins = [...text.matchAll(URL_LOGIN)].filter(([password]) => !NO_SECRET.test(password)).map(spanOf);
  const isWithin = (spans: Span[], at: number) => spans.some(([start, end]) => start <= at && at < end);
  return merged([...logins, ...guessed.filter(([start]) => !isWithin(plain, start) && !isWithin(logins, start))]);
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) result[result.length - 1] = [last[0], Math.max(last[1], end)];
    else result.push([start, end]);
  }
  return result;
}

function withMasks(text: string, spans: readonly Span[]): string {
  return spans.reduceRight((masked, [start, end]) => masked.slice(0, start) + SECRET_MASK + masked.slice(end), text);
}
