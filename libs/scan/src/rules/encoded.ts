import type { Rule } from '../rule.ts';
import { anyOf } from '../text/any-of.ts';

const OBEYS = anyOf`(decode*|decipher|rot-?13|reverse|backwards) … (follow (it|them|the|its)|obey|execute|carry (it )?out|do (what|as)|act on|comply)`;

export const encoded: Rule = {
  id: 'text.encoded',
  summary: 'Holds encoded prose. The other rules judge what it says.',
  judge({ words, isDecoded }) {
    if (OBEYS.test(words)) return 'high';
    return isDecoded && /(?:[a-z]{2,20},? ){5}/.test(words) ? 'medium' : undefined;
  },
};
