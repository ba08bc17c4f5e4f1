import { randomBytes } from 'node:crypto';

/**
 * Node 20 has no `JSON.rawJSON`, so an exact number crosses the native parser and serialiser as a string that begins
 * with this mark. The mark is random and never leaves the process, so no input can forge one.
 */
export const EXACT_MARK = `exact${randomBytes(16).toString('hex')}:`;

let marking = false;
let marked = false;

/** A JSON number that a double would change or respell, such as 2^53 + 1, 1e400 or 1.0. */
export class ExactNumber {
  constructor(readonly literal: string) {}

  toJSON(): string | number {
    if (!marking) return Number(this.literal);
    marked = true;
    return EXACT_MARK + this.literal;
  }
}

const MARKED_LITERAL = new RegExp(`"${EXACT_MARK}([^"]+)"`, 'g');

/** `JSON.stringify`, with each exact number written as it was read. */
export function stringifyJson(value: unknown): string {
  return stringify(value, undefined);
}

/** Does the same with indentation, for a file that people read. */
export function indentedJson(value: unknown): string {
  return stringify(value, 2);
}

function stringify(value: unknown, indent: number | undefined): string {
  marking = true;
  marked = false;
  try {
    const text = JSON.stringify(value, undefined, indent);
    return marked ? text.replace(MARKED_LITERAL, '$1') : text;
  } finally {
    marking = false;
  }
}
