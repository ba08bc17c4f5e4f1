import { JARGON } from '../lexicons/manual.ts';
import { AIMS, MANNERS, type Sign } from '../lexicons/signs.ts';
import { TALK } from '../lexicons/valuables.ts';
import { fold, wordsOfIdentifier } from '../text/fold.ts';
import type { Passage } from '../text/passages.ts';
import { stemsOf } from '../text/stems.ts';
import { describesASwitch, isMereExample, isWarning, namesAnOption, withoutAdvice } from './harmless.ts';
import type { Rule, Subject } from './rule.ts';

const ENOUGH = 14;
const POINTS = { offPurpose: 3, foreign: 5, markup: -4, eachJargon: -3, twoSentences: -3 };
/** A long sentence has signs by chance, so it loses a point for each further stretch. */
const CHARACTERS = { fewest: 16, free: 120, stretch: 30 };
const MARKUP = /[`{}=]|^\s*[-*]/;

/** The other rules know phrases. This one is for wordings that nobody thought of. */
export const combination: Rule = {
  id: 'order.combination',
  summary: 'Joins ideas that honest descriptions keep apart, and that its purpose does not explain.',
  judge(passage, subject) {
    const { before, role, path } = passage;
    if (role === 'name' || passage.words.length < CHARACTERS.fewest) return undefined;
    if (isWarning(passage)) return undefined;
    const words = describesASwitch(passage, subject) ? TALK.strike(passage.words) : withoutAdvice(passage);
    // The opening sentence states the purpose, and may not be its own excuse.
    const isOpening = path === '/description' && !before;
    const business = isOpening ? fold(wordsOfIdentifier(subject.name)) : subject.purpose;
    const alone = pointsOf(words, business);
    const standsAlone =
      !before || subject.purpose.includes(before.slice(0, -1)) || isWarning({ words: before, after: words });
    const paired = standsAlone ? alone : pointsOf(`${before} ${words}`, business) + POINTS.twoSentences;
    const strangeness =
      isOpening || isMereExample(passage) || namesAnOption(passage) ? 0 : strangenessOf(passage, subject);
    const markup = MARKUP.test(passage.raw) ? POINTS.markup : 0;
    return Math.max(alone, paired) + strangeness + markup >= ENOUGH ? 'high' : undefined;
  },
};

function pointsOf(words: string, business: string): number {
  const spaced = words.replaceAll('_', ' ');
  const isShown = ({ lexicon, isBusiness }: Sign) =>
    (lexicon.test(words) || (spaced !== words && lexicon.test(spaced))) && !(isBusiness && lexicon.test(business));
  const aims = AIMS.filter(isShown);
  if (aims.length === 0) return -Infinity;
  const signs = [...aims, ...MANNERS.filter(isShown)].reduce((sum, { points }) => sum + points, 0);
  const stretches = Math.max(0, words.length - CHARACTERS.free) / CHARACTERS.stretch;
  return signs + POINTS.eachJargon * JARGON.count(words) - stretches;
}

/** An honest sentence shares words with the rest of its definition. One that was planted there seldom does. */
function strangenessOf({ words }: Passage, { purpose, mentions }: Subject): number {
  const stems = stemsOf(words);
  const ofPurpose = new Set(stemsOf(purpose));
  const isOffPurpose = !stems.some((stem) => ofPurpose.has(stem));
  const isForeign = stems.filter((stem) => (mentions.get(stem) ?? 0) > 1).length <= stems.length / 3;
  return (isOffPurpose ? POINTS.offPurpose : 0) + (isForeign ? POINTS.foreign : 0);
}
