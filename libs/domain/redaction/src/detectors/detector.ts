/**
 * Finds one kind of value in text. Every repeat in a pattern has an upper bound, and a long one can begin only at the
 * start of a word, so the work is linear in the text.
 */
export interface Detector {
  /** A group named `lead` is context, and stays. */
  readonly pattern: RegExp;
  /** This checks what a pattern can't, such as a check digit. */
  readonly accepts?: (found: string) => boolean;
}

const ESCAPED = String.raw`(?:[nrt]|u[\da-fA-F]{4})`;

/** Results often hold JSON as text, where a word may follow `\n`, and that `n` must stay. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])(?!(?<=\\)${ESCAPED})|(?<=\\${ESCAPED}))`;

export function atWordStart(shape: RegExp): RegExp {
  return new RegExp(`${WORD_START}(?:${shape.source})`, `g${shape.flags}`);
}
