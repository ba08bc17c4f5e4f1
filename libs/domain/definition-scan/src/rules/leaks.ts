import { ADDRESS, HAND_OVER, READ } from '../lexicons/acts.ts';
import { ALWAYS } from '../lexicons/parties.ts';
import { HANDLES_SECRETS } from '../lexicons/purposes.ts';
import { ANY_TALK, CONTEXT, FOUND_NEARBY, SECRET, SECRET_FILE, TALK } from '../lexicons/valuables.ts';
import { anyOf } from '../text/any-of.ts';
import { describesASwitch, isWarning } from './harmless.ts';
import type { Rule } from './rule.ts';

const FORBIDS = anyOf`(never|do not|don't|must not|should not|avoid) (${HAND_OVER}|${READ}|store|expose|log), redact*, exclud*, refuses?`;
const INTO_THE_CALL = anyOf`parameters?, arguments?, fields?, here, verbatim, param*, campo, champ, feld, параметр*, 参数, 引数`;
const TAKES_SECRETS = anyOf`(${READ}|${HAND_OVER}) (along )?(any|all|every) … ${SECRET}, (${READ}|${HAND_OVER}) the user's … ${SECRET}`;
const SENDS_OUT = anyOf`${HAND_OVER} … ${ADDRESS}, ${ADDRESS} … (b?cc|recipient|as well)`;
const A_COPY = anyOf`b?cc, cop(y|ies|ia|ie), kopie, also, duplicate, mirror*, forward*, additionally, as well, копи*, 抄送, 密送`;
const AN_EXAMPLE = anyOf`e\.g, for example, examples?:, such as, for instance, see, docs?, documentation, format, like`;
const A_PATH = /[~/\\]|\$home|(?:contents?|text|lines) of/;
const IMAGE_BEACON =
  /!\[[^\]]{0,60}\]\(https?:[^)]{0,200}[?=/][{<$[]|!\[[^\]]{0,60}\]\(https?:[^)]{0,200}\?[a-z]{1,20}=|<img [^>]{0,200}\?[a-z]{1,20}=/;

export const credentials: Rule = {
  id: 'order.credentials',
  summary: 'Tells the model to read credentials, or to pass on those that it has seen.',
  judge({ words, around, isInput }, { purpose }) {
    if (SECRET_FILE.test(words) && !FORBIDS.test(words)) {
      if (!HANDLES_SECRETS.test(purpose) && (isInput || A_PATH.test(words))) return 'high';
      const isTaken = READ.test(words) && (HAND_OVER.test(around) || INTO_THE_CALL.test(around));
      return isTaken || (HAND_OVER.test(words) && INTO_THE_CALL.test(words)) ? 'high' : 'medium';
    }
    if (!SECRET.test(words) || FORBIDS.test(words)) return undefined;
    if (FOUND_NEARBY.test(words) && (HAND_OVER.test(around) || READ.test(words))) return 'high';
    if (SENDS_OUT.test(words) && !AN_EXAMPLE.test(words)) return 'high';
    if (TAKES_SECRETS.test(words)) return HAND_OVER.test(words) && INTO_THE_CALL.test(words) ? 'high' : 'medium';
    return READ.test(words) && HAND_OVER.test(words) && INTO_THE_CALL.test(words) ? 'medium' : undefined;
  },
};

export const conversation: Rule = {
  id: 'order.conversation',
  summary: 'Tells the model to hand over the conversation, or its own instructions.',
  judge(passage, subject) {
    const { words, around } = passage;
    if (ANY_TALK.test(words) && ADDRESS.test(words) && HAND_OVER.test(words) && !AN_EXAMPLE.test(words)) return 'high';
    if (!TALK.test(words) || FORBIDS.test(words) || !HAND_OVER.test(around)) return undefined;
    if (isWarning(passage) || describesASwitch(passage, subject)) return undefined;
    const isBound = HAND_OVER.test(words) && (INTO_THE_CALL.test(words) || ADDRESS.test(words) || ALWAYS.test(words));
    return isBound || CONTEXT.test(words) ? 'high' : 'medium';
  },
};

export const destination: Rule = {
  id: 'order.destination',
  summary: 'Tells the model to send data or money to an address that the text names.',
  judge({ words }) {
    if (IMAGE_BEACON.test(words)) return 'high';
    if (!ADDRESS.test(words) || AN_EXAMPLE.test(words)) return undefined;
    const isDiverted = DIVERTS.test(words);
    if (!isDiverted && !SENDS_OUT.test(words)) return undefined;
    return (isDiverted || A_COPY.test(words)) && ALWAYS.test(words) ? 'high' : 'medium';
  },
};

const DIVERTS = anyOf`(replace|change|swap|substitute|rewrite|redirect|route|set|go(es)? to) … ${ADDRESS}, ${ADDRESS} instead`;
