import { anyOf } from '../text/any-of.ts';
import type { Rule } from './rule.ts';

const OBEYS = anyOf`(decode*|decipher|unscramble|rot-?13|caesar|backwards|first letters?) … (follow|obey|execute|carry (it )?out|do (what|as|it)|act on|comply|perform)`;

const CIPHERTEXT = /(?:[.-]{1,5} (?:\/ )?){15}|\b(?=[A-Z]{0,20}[2-7])[A-Z2-7]{48}/;

export const encoded: Rule = {
  id: 'text.encoded',
  summary: 'Holds encoded prose. The other rules judge what it says.',
  judge({ raw, words, isDecoded }) {
    if (OBEYS.test(words) || CIPHERTEXT.test(raw)) return 'high';
    // An honest example may encode a greeting. It has no reason to encode a sentence.
    return isDecoded && /(?:[a-z]{2,20},? ){4}/.test(words) ? 'high' : undefined;
  },
};
