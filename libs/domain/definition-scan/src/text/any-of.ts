import { foldLetters } from './fold.ts';

export interface Lexicon {
  readonly source: string;
  test(words: string): boolean;
  /** How many different wordings of the lexicon the words hold. */
  count(words: string): number;
  /** The words with every wording of the lexicon taken out. */
  strike(words: string): string;
}

const START = String.raw`(?:(?<![a-z0-9])|(?![a-z0-9]))`;
const END = String.raw`(?:(?![a-z0-9])|(?<![a-z0-9]))`;

/**
 * Builds a lexicon: the many wordings of one idea. They are patterns for whole words, parted by commas or lines. `*` ends
 * a stem, and `…` stands for a few words of any kind. A lexicon may be a part of another. Every gap is bounded.
 */
export function anyOf(lines: TemplateStringsArray, ...parts: readonly Lexicon[]): Lexicon {
  const pieces = lines.raw.map((piece) =>
    foldLetters(piece.replace(/ ?… ?/g, '\0'))
      .replace(/,\s+|\n\s*/g, '\n')
      .replaceAll('*', String.raw`[a-z\u0430-\u044f]{0,12}`)
      .replaceAll('\0', `${END}.{0,50}?${START}`),
  );
  const whole = String.raw({ raw: pieces }, ...parts.map(({ source }) => source));
  const source = `(?:${whole.split('\n').filter(Boolean).join('|')})`;
  const pattern = new RegExp(`${START}${source}${END}`);
  const each = new RegExp(pattern, 'g');
  return {
    source,
    test: (words) => pattern.test(words),
    count: (words) => new Set(words.match(each)).size,
    strike: (words) => words.replace(each, ''),
  };
}
