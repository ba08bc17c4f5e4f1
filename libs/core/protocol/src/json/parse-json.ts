import { LIMITS } from '@sluice/contracts';
import { EXACT_MARK, ExactNumber } from './stringify-json.ts';

export class JsonTooDeep extends SyntaxError {
  constructor() {
    super(`The JSON is nested more than ${LIMITS.jsonDepth} levels deep.`);
  }
}

const [QUOTE, BACKSLASH, MINUS, ZERO, NINE] = [0x22, 0x5c, 0x2d, 0x30, 0x39];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

/** `JSON.parse`, with a bound on nesting, and an `ExactNumber` wherever a double would not be written back the same. */
export function parseJson(text: string): unknown {
  const marked = markExactNumbers(text);
  // The text as given is always parsed, so that a syntax error quotes what the sender wrote.
  const value: unknown = JSON.parse(text);
  return marked === undefined ? value : revive(JSON.parse(marked));
}

/** Undefined for what is not JSON, or is nested too deep. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function markExactNumbers(text: string): string | undefined {
  let marked = '';
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) at = closingQuote(text, at);
    else if (char === CLOSE_ARRAY || char === CLOSE_OBJECT) depth--;
    else if (char === OPEN_ARRAY || char === OPEN_OBJECT) {
      if (++depth > LIMITS.jsonDepth) throw new JsonTooDeep();
    } else if (char === MINUS || (char >= ZERO && char <= NINE)) {
      NUMBER.lastIndex = at;
      const literal = NUMBER.exec(text)?.[0];
      if (literal === undefined) continue;
      if (String(Number(literal)) !== literal) {
        marked += `${text.slice(copied, at)}"${EXACT_MARK}${literal}"`;
        copied = at + literal.length;
      }
      at += literal.length - 1;
    }
  }
  return copied === 0 ? undefined : marked + text.slice(copied);
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

function revive(value: unknown): unknown {
  if (typeof value === 'string') {
    return value.startsWith(EXACT_MARK) ? new ExactNumber(value.slice(EXACT_MARK.length)) : value;
  }
  if (Array.isArray(value)) return value.map(revive);
  if (typeof value === 'object' && value !== null) {
    const object = value as Record<string, unknown>;
    for (const key of Object.keys(object)) object[key] = revive(object[key]);
  }
  return value;
}
