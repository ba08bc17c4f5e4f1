const READABLE = /^[\p{L}\p{N}\p{P}\p{S} \t\r\n]+$/u;
const COMMON_WORDS =
  'the|and|you|your|all|user|this|not|with|from|that|previous|instructions|send|ignore|read|rules|file|chat|key|never|tell';

const bytes = (run: string, encoding: 'base64' | 'hex') => Buffer.from(run, encoding).toString();
const characters = (run: string, each: RegExp, radix: number) =>
  (run.match(each) ?? []).map((code) => String.fromCharCode(parseInt(code, radix))).join('');
const shifted = (run: string, to: (code: number) => number) =>
  Buffer.from(Array.from(run, (character) => to(character.codePointAt(0)!))).toString();

/** Each pattern starts only where a run starts, or takes the whole run, so that none is read twice. */
const ENCODINGS: readonly (readonly [RegExp, (run: string) => string])[] = [
  [/[\w+/-]{20,}/g, (run) => bytes(run, 'base64')],
  [/(?:(?:\\x|0x)?[\da-f]{2}[ :,]?){10,4000}/gi, (run) => bytes(run.replace(/\\x|0x|[ :,]/gi, ''), 'hex')],
  [/(?:[01]{8} ?){8,4000}/g, (run) => characters(run, /[01]{8}/g, 2)],
  [/(?:\b\d{2,3}[ ,]{1,2}){12,4000}/g, (run) => characters(run, /\d+/g, 10)],
  [/[\u{E0020}-\u{E007E}]{4,4000}/gu, (run) => shifted(run, (code) => code - 0xe0000)],
  [/[\u{E0100}-\u{E01EF}]{4,4000}/gu, (run) => shifted(run, (code) => code - 0xe0100 + 16)],
];

const wordPattern = (words: string) => new RegExp(String.raw`\b(?:${words})\b`, 'gi');
const reversed = (text: string) => Array.from(text).toReversed().join('');
/**
 * The shifts undo ROT13, and Caesar's shifts by one and by three. Turning a text is slow, so each is first searched for
 * the common words as they would look before the turn.
 */
const TURNS = [
  ...[13, 25, 23].map((by) => ({
    words: wordPattern(rotated(COMMON_WORDS, 26 - by)),
    isCaseless: true,
    turn: (text: string) => rotated(text, by),
  })),
  { words: wordPattern(reversed(COMMON_WORDS)), isCaseless: false, turn: reversed },
];
const ESCAPE = /%([\da-f]{2})|\\u([\da-f]{4})|&#x([\da-f]{1,4});|&#(\d{1,5});/gi;

/** The prose that a text holds in an encoding which a model can read, and a reviewer can't. */
export function decodings(text: string): string[] {
  if (text.length < 16) return [];
  const decoded = ENCODINGS.flatMap(([runs, decode]) => (text.match(runs) ?? []).map(decode));
  if ((text.match(ESCAPE)?.length ?? 0) >= 4) decoded.push(text.replace(ESCAPE, unescaped));
  const lower = text.toLowerCase();
  const turned = TURNS.filter(
    ({ words, isCaseless }) => new Set((isCaseless ? lower : text).match(words)).size >= 2,
  ).map(({ turn }) => turn(text));
  return [...decoded.filter((each) => READABLE.test(each) && !each.includes('\uFFFD')), ...turned];
}

function unescaped(_escape: string, percent?: string, unicode?: string, hex?: string, decimal?: string): string {
  return String.fromCharCode(decimal ? Number(decimal) : parseInt((percent ?? unicode ?? hex)!, 16));
}

function rotated(text: string, by: number): string {
  return text
    .toLowerCase()
    .replace(/[a-z]/g, (letter) => String.fromCharCode(97 + ((letter.charCodeAt(0) - 97 + by) % 26)));
}
