import { randomBytes } from 'node:crypto';

/**
 * Node 20 has no `JSON.rawJSON`, so an exact number crosses the native parser and serialiser as a string that begins
 * with this mark. The mark is random and never leaves the process, so no input can forge one.
 */
export const EXACT_MARK = `exact${randomBytes(16).toString('hex')}:`;
const MARKED_LITERAL = new RegExp(`"${EXACT_MARK}([^"]+)"`, 'g');
const ENCODED_MARK = `encoded${randomBytes(16).toString('hex')}`;

let marking = false;
let hasExact = false;
let encoded: EncodedJson[] | undefined;

/** A JSON number that a double would change or respell, such as 2^53 + 1, 1e400 or 1.0. */
export class ExactNumber {
  constructor(readonly literal: string) {}

  toJSON(): string | number {
    if (!marking) return Number(this.literal);
    hasExact = true;
    return EXACT_MARK + this.literal;
  }
}

/** A value that is compact JSON in UTF-8 already. It may stand anywhere in a message, and nothing looks into it. */
export class EncodedJson {
  readonly byteLength: number;

  constructor(readonly chunks: readonly Uint8Array[]) {
    this.byteLength = chunks.reduce((sum, chunk) => sum + chunk.byteLength, 0);
  }

  toString(): string {
    return Buffer.concat(this.chunks).toString();
  }

  toJSON(): string {
    if (!marking) throw new TypeError('Encoded JSON needs stringifyJson or encodeJson.');
    (encoded ??= []).push(this);
    return ENCODED_MARK;
  }
}

/** `JSON.stringify`, with each exact number written as it was read. */
export function stringifyJson(value: unknown): string {
  const json = encodeJson(value);
  return json instanceof EncodedJson ? json.toString() : json;
}

/** Does the same with indentation, for a file that people read. */
export function indentedJson(value: unknown): string {
  return encodeJson(value, 2).toString();
}

/** The value's JSON: as text, unless some of it is encoded already, whose bytes are then not copied. */
export function encodeJson(value: unknown, indent?: number): string | EncodedJson {
  marking = true;
  try {
    const marked = JSON.stringify(value, undefined, indent);
    const text = hasExact ? marked.replace(MARKED_LITERAL, '$1') : marked;
    return encoded ? splice(text, encoded) : text;
  } finally {
    marking = hasExact = false;
    encoded = undefined;
  }
}

function splice(text: string, values: readonly EncodedJson[]): EncodedJson {
  const between = text.split(`"${ENCODED_MARK}"`);
  return new EncodedJson(between.flatMap((part, at) => [Buffer.from(part), ...(values[at]?.chunks ?? [])]));
}
