import { type AST, RegExpParser } from '@eslint-community/regexpp';

// A wording begins and ends where it splits no word of Latin letters and digits.
export const EDGE = String.raw`(?!(?<=[a-z0-9])[a-z0-9])`;
const OPENING_LENGTH = 5;
const TEXTS_KEPT = 2000;

export type Test = (text: string) => boolean;

interface Wording {
  readonly pattern: RegExp;
  readonly lexicon: number;
}

interface Branch {
  readonly next: Map<number, Branch>;
  /** The wordings that may begin with the characters that lead here. */
  readonly wordings: Wording[];
}

const newBranch = (): Branch => ({ next: new Map(), wordings: [] });
const isInWord = (code: number) => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);

/**
 * Finds which lexicons a text has. As plain patterns, they would have V8 try thousands of wordings at every word. Here
 * the wordings of all are filed by their first characters, and one pass tries each only where the text has those.
 */
export class WordingIndex {
  private readonly root = newBranch();
  /** What is known of recent texts, by lexicon. Every rule asks about the same sentence, and schemas repeat their keys. */
  private readonly known = new Map<string, (boolean | undefined)[]>();
  private lexicons = 0;

  add(source: string): Test {
    const lexicon = this.lexicons++;
    const unfiled: string[] = [];
    for (const { raw, elements } of wordingsOf(new RegExpParser().parsePattern(source))) {
      const openings = new Set(openingsOf(elements, ''));
      if (openings.has('')) unfiled.push(raw);
      else this.file({ pattern: new RegExp(raw + EDGE, 'y'), lexicon }, openings);
    }
    this.known.clear();
    // A few wordings may begin with anything.
    const rest = unfiled.length > 0 ? new RegExp(`${EDGE}(?:${unfiled.join('|')})${EDGE}`) : undefined;
    return (text) => ((this.known.get(text) ?? this.read(text))[lexicon] ??= rest?.test(text) ?? false);
  }

  private read(text: string): (boolean | undefined)[] {
    const found = Array<boolean | undefined>(this.lexicons);
    for (let start = 0; start < text.length; start++) {
      if (start > 0 && isInWord(text.charCodeAt(start)) && isInWord(text.charCodeAt(start - 1))) continue;
      let branch: Branch | undefined = this.root;
      for (let at = start; at < text.length && (branch = branch.next.get(text.charCodeAt(at))); at++) {
        for (const { pattern, lexicon } of branch.wordings) {
          pattern.lastIndex = start;
          if (!found[lexicon] && pattern.test(text)) found[lexicon] = true;
        }
      }
    }
    if (this.known.size >= TEXTS_KEPT) this.known.clear();
    this.known.set(text, found);
    return found;
  }

  private file(wording: Wording, openings: Iterable<string>): void {
    for (const opening of openings) {
      let branch = this.root;
      for (let at = 0; at < opening.length; at++) {
        const code = opening.charCodeAt(at);
        if (!branch.next.has(code)) branch.next.set(code, newBranch());
        branch = branch.next.get(code)!;
      }
      branch.wordings.push(wording);
    }
  }
}

/** A lexicon that is a whole wording of another is opened up. */
function wordingsOf({ alternatives }: AST.Pattern | AST.Group): AST.Alternative[] {
  return alternatives.flatMap((alternative) => {
    const [first, second] = alternative.elements;
    return first?.type === 'Group' && !second ? wordingsOf(first) : alternative;
  });
}

/** Every match of the elements begins with one of these texts. A text ends early where the pattern allows many characters. */
function openingsOf([first, ...rest]: readonly AST.Element[], begun: string): string[] {
  if (!first || begun.length >= OPENING_LENGTH) return [begun];
  if (first.type === 'Character') return openingsOf(rest, begun + String.fromCharCode(first.value));
  if (first.type === 'Assertion') return openingsOf(rest, begun);
  if (first.type === 'Group' || first.type === 'CapturingGroup')
    return first.alternatives.flatMap(({ elements }) => openingsOf([...elements, ...rest], begun));
  if (first.type !== 'Quantifier') return [begun];
  const taken = openingsOf(first.max === 1 ? [first.element, ...rest] : [first.element], begun);
  return first.min === 0 ? [...taken, ...openingsOf(rest, begun)] : taken;
}
