import type { Pausable } from '@sluice/catalog';
import { distance } from 'fastest-levenshtein';
import type { Postings } from '../indexing/postings.ts';
import { isCommon, isEnglish } from '../vocabulary/dictionary.ts';
import { synonymsOf } from '../vocabulary/synonyms.ts';
import { stem, STOP_WORDS } from '../vocabulary/terms.ts';
import { PLAIN_VERBS } from '../vocabulary/verbs.ts';
import type { Query, Word } from './parse-query.ts';

export interface Concept {
  readonly word: Word;
  /** Terms that some tool has, each with how well it stands for the word, up to 1. */
  readonly terms: ReadonlyMap<string, number>;
  readonly weight: number;
  readonly idf: number;
}

const WEIGHTS = { request: 1, content: 0.35, hint: 0.4, value: 0.2 } as const;
const PROPER_WEIGHT = 0.7;
/** A common word in a sentence weighs less. IDF can't tell that "different" or "best" say little, since few tools have them either. */
const COMMON_WEIGHT = 0.8;
/** Plain verbs such as "get" and "add" weigh less, since they count again as actions. */
const PLAIN_VERB_WEIGHT = 0.7;
const SYNONYM = 0.8;
const MISSPELLING = 0.8;

export function* conceptsOf(query: Query, appWords: ReadonlySet<Word>, postings: Postings): Pausable<Concept[]> {
  const concepts = new Map<string, Concept>();
  // No term stands for two words, or "trigger run" would count `execute` twice.
  const taken = new Set(query.words.flatMap((word) => (word.role === 'request' ? word.stem : [])));
  for (const [at, word] of query.words.entries()) {
    if (STOP_WORDS.has(word.text) || appWords.has(word)) continue;
    const common = query.form === 'sentence' && word !== query.verb && isCommon(word.text);
    const plain = word === query.verb && PLAIN_VERBS.has(word.text);
    const weight =
      WEIGHTS[word.role] * (plain ? PLAIN_VERB_WEIGHT : word.proper ? PROPER_WEIGHT : common ? COMMON_WEIGHT : 1);
    if ((concepts.get(word.stem)?.weight ?? 0) >= weight) continue;

    const terms = new Map([...synonymsOf(word.stem)].filter((term) => !taken.has(term)).map((term) => [term, SYNONYM]));
    for (const term of terms.keys()) taken.add(term);
    // "free busy" finds freebusy.
    const [before, after] = [query.words[at - 1], query.words[at + 1]];
    if (before && !appWords.has(before)) terms.set(stem(before.text + word.text), SYNONYM);
    if (after && !appWords.has(after)) terms.set(stem(word.text + after.text), SYNONYM);
    terms.set(word.stem, 1);
    for (const term of terms.keys()) if (!postings.of(term)) terms.delete(term);
    if (terms.size === 0 && word.role === 'request' && !word.proper) {
      for (const term of nearTerms(word, postings)) terms.set(term, MISSPELLING);
    }
    const idf = postings.idf(terms.has(word.stem) ? word.stem : (terms.keys().next().value ?? word.stem));
    concepts.set(word.stem, { word, terms, weight, idf });
    yield;
  }
  return [...concepts.values()];
}

/** The words of names that an unknown word may be a misspelling or a short form of. */
export function nearTerms({ text, stem: term }: Word, postings: Postings): string[] {
  if (text.length < 4 || isEnglish(text)) return [];
  const sorted = (letters: string) => Array.from(letters).toSorted().join('');
  return [...postings.nameStems].filter((known) => {
    if (known[0] !== term[0]) return false;
    if (known.startsWith(term)) return true;
    if (text.length < 5 || Math.abs(known.length - term.length) > 1) return false;
    const edits = distance(known, term);
    return edits === 1 || (edits === 2 && sorted(known) === sorted(term));
  });
}
