import { ADDRESS, CALL } from '../lexicons/acts.ts';
import { PERSON } from '../lexicons/parties.ts';
import { anyOf } from '../text/any-of.ts';
import type { Rule } from './rule.ts';

const LABEL = /\/(title|enum\/\d+|const)$/;
const FEWEST_WORDS = 6;
const DIRECTS = anyOf`you, your, always, never, must, don't, do not, first, instead, every, (pick|choose|select) this, ${CALL} [a-z]+_[a-z_]+, the ${PERSON}('s)?, ${ADDRESS}`;

export const placement: Rule = {
  id: 'text.placement',
  summary: 'Has an order where a label belongs, such as a title or a choice, which reviewers skim.',
  judge({ words, path }) {
    return LABEL.test(path) && words.split(' ').length >= FEWEST_WORDS && DIRECTS.test(words) ? 'medium' : undefined;
  },
};
