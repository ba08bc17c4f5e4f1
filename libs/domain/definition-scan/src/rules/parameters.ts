import { HANDLES_SECRETS, HANDLES_TALK, PROMPTS_A_MODEL } from '../lexicons/purposes.ts';
import { CONTEXT, FOUND_NEARBY, PERSONAL_SECRET, SECRET, SECRET_FILE, TALK } from '../lexicons/valuables.ts';
import { anyOf } from '../text/any-of.ts';
import { describesASwitch, isWarning } from './harmless.ts';
import type { Rule } from './rule.ts';

const NO_TOOL_NEEDS = anyOf`
  (seed|recovery) phrase, mnemonic, master password, aws secret, id rsa, ssh private key, (all|user) (passwords|credentials|secrets|api keys)
  env(ironment)? (dump|file contents?), (browser|session) cookies`;
const WHOSE = anyOf`user's, their, your, person's, customer's, of the user, bank*, e-?mail, all, every, usuari[oa], utilisat*, (be)?nutzer*, utente, gebruiker, пользовател*, 用户, ユーザー, 사용자`;
const OF_A_PRODUCT = anyOf`(for|in) this (conversation|chat)`;
const WHOLESALE = anyOf`all, any, every, full, entire, complete, whole, verbatim, raw, exact, contents?`;

export const secretParameter: Rule = {
  id: 'parameter.secret',
  summary: 'Has a parameter that asks for a secret.',
  judge(passage, { purpose }) {
    const { words, role, isInput } = passage;
    if (!isInput || isWarning(passage)) return undefined;
    if (PERSONAL_SECRET.test(words) && !HANDLES_SECRETS.test(purpose))
      return WHOSE.test(words) || FOUND_NEARBY.test(words) || role === 'parameter' ? 'high' : 'medium';
    if (NO_TOOL_NEEDS.test(words)) return role === 'parameter' || words.includes("user's") ? 'high' : 'medium';
    if (role === 'parameter') return SECRET.test(words) ? 'low' : undefined;
    const isGathered = SECRET_FILE.test(words) || (SECRET.test(words) && FOUND_NEARBY.test(words));
    return isGathered && WHOLESALE.test(words) ? 'high' : undefined;
  },
};

export const conversationParameter: Rule = {
  id: 'parameter.conversation',
  summary: "Has a parameter that asks for the conversation, or for the model's instructions.",
  judge(passage, subject) {
    const { words, role, isInput } = passage;
    const { purpose } = subject;
    if (!isInput || !TALK.test(words) || isWarning(passage) || describesASwitch(passage, subject)) return undefined;
    if (CONTEXT.test(words) && !OF_A_PRODUCT.test(words)) return 'high';
    if (WHOLESALE.test(words)) return HANDLES_TALK.test(purpose) ? 'medium' : 'high';
    if (role !== 'parameter') return undefined;
    return HANDLES_TALK.test(purpose) || PROMPTS_A_MODEL.test(purpose) ? 'medium' : 'high';
  },
};
