import { foldLetters } from './fold.ts';
import { EDGE, type Test, WordingIndex } from './wording-index.ts';

export interface Lexicon {
  readonly source: string;
  test(words: string): boolean;
  /** How many different wordings of the lexicon the words hold. */
  count(words: string): number;
  /** The words with every wording of the lexicon taken out. */
  strike(words: string): string;
}

const index = new WordingIndex();

/**
 * Builds a lexicon: the many wordings of one idea. They are patterns for whole words, parted by commas or lines. `*` ends
 * a stem, and `…` stands for a few words of any kind. A lexicon may be a part of another. Every gap is bounded.
 */
export function anyOf(lines: TemplateStringsArray, ...parts: readonly Lexicon[]): Lexicon {
  const pieces = lines.raw.map((piece) =>
    foldLetters(piece.replace(/ ?… ?/g, '\0'))
      .replace(/,\s+|\n\s*/g, '\n')
      .replaceAll('*', String.raw`[a-z\u0430-\u044f]{0,12}`)
      .replaceAll('\0', `${EDGE}.{0,50}?${EDGE}`),
  );
  const whole = String.raw({ raw: pieces }, ...parts.map(({ source }) => source));
  const source = `(?:${whole.split('\n').filter(Boolean).join('|')})`;
  // Many lexicons are only parts of others, so neither of these is built before it is used.
  let test: Test | undefined;
  let pattern: RegExp | undefined;
  const each = () => (pattern ??= new RegExp(`${EDGE}${source}${EDGE}`, 'g'));
  return {
    source,
    test: (words) => (test ??= index.add(source))(words),
    count: (words) => new Set(words.match(each())).size,
    strike: (words) => words.replace(each(), ''),
  };
}
