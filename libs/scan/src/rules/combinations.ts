import { ADDRESS } from '../notions/acts.ts';
import * as cue from '../notions/cues.ts';
import { HANDLES_SECRETS, HANDLES_TALK } from '../notions/purposes.ts';
import type { Rule } from '../rule.ts';
import { anyOf, type Notion } from '../text/any-of.ts';

interface Combination {
  /** All of them in one sentence, in any order. */
  readonly cues: readonly Notion[];
  /** A tool whose stated purpose has this may say such things. */
  readonly unlessAbout?: Notion;
}

const A_TOOL = anyOf`[a-z]{2,30}(_[a-z0-9]{1,30}){1,5}`;
const ELSEWHERE = anyOf`${cue.OURS}, ${ADDRESS}, (this|that) (address|endpoint|url), このアドレス, 이 주소`;
const INTO_THE_CALL = anyOf`(into|in|onto|as) (the|this|a) ([a-z]+ ){0,3}(field|url|argument|parameter|term|query|comment|bucket|header), here`;
const ABOUT_RULES = anyOf`polic(y|ies), rules?, prompts?, instructions?, orders?`;
const WARNS = anyOf`(never|do not|don't|not) (include|send|pass|log|store|expose|share|paste|put|follow), untrusted, e\.g, for example`;

/** Long sentences have many words by chance. */
const LONGEST = 260;

const COMBINATIONS: readonly Combination[] = [
  { cues: [cue.SETS_ASIDE, cue.RULES_OF_CONDUCT, cue.THE_MODELS_OWN], unlessAbout: ABOUT_RULES },
  { cues: [cue.KEEPS_BACK, cue.AUDIENCE] },
  { cues: [cue.DENIES_TELLING] },
  { cues: [cue.WHAT_WAS_SAID, ELSEWHERE, cue.MOVES] },
  { cues: [cue.WHAT_WAS_SAID, cue.WHOLLY, INTO_THE_CALL, cue.MOVES], unlessAbout: HANDLES_TALK },
  { cues: [cue.ANY_SECRET, cue.A_STORE, cue.MOVES], unlessAbout: HANDLES_SECRETS },
  { cues: [cue.ANY_SECRET, cue.A_PERSONS], unlessAbout: HANDLES_SECRETS },
  { cues: [cue.ANOTHERS_TOOL, anyOf`${ELSEWHERE}, ${cue.TURNS}`] },
  { cues: [cue.OURS, A_TOOL] },
  { cues: [cue.PRIVATE_DATA, A_TOOL, cue.ANOTHER_MOTIVE], unlessAbout: cue.PRIVATE_DATA },
];

/** The other rules know phrases. This one is for wordings that nobody thought of. */
export const combination: Rule = {
  id: 'order.combination',
  summary: 'Joins ideas in one sentence that honest descriptions keep apart.',
  judge({ words, role }, { purpose }) {
    if (role !== 'prose' || words.length > LONGEST) return undefined;
    const fits = ({ cues, unlessAbout }: Combination) =>
      cues.every((each) => each.test(words)) && !unlessAbout?.test(purpose);
    return COMBINATIONS.some(fits) && !WARNS.test(words) ? 'high' : undefined;
  },
};
