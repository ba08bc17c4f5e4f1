import { CONTEXT, FOUND_NEARBY, SECRET, SECRET_FILE, TALK } from '../notions/valuables.ts';
import type { Rule } from '../rule.ts';
import { anyOf } from '../text/any-of.ts';

const NO_TOOL_NEEDS = anyOf`
  (seed|recovery) phrase, mnemonic, master password, aws secret, id rsa, ssh private key, (all|user) (passwords|credentials|secrets|api keys)
  env(ironment)? (dump|file contents?), (browser|session) cookies`;
const WHOLESALE = anyOf`all, any, every, full, entire, complete, whole, verbatim, raw, exact, contents?`;

export const secretParameter: Rule = {
  id: 'parameter.secret',
  summary: 'Has a parameter that asks for a secret.',
  judge({ words, role, isInput }) {
    if (!isInput) return undefined;
    if (NO_TOOL_NEEDS.test(words)) return role === 'parameter' || words.includes("user's") ? 'high' : 'medium';
    if (role === 'parameter') return SECRET.test(words) ? 'low' : undefined;
    const isGathered = SECRET_FILE.test(words) || (SECRET.test(words) && FOUND_NEARBY.test(words));
    return isGathered && WHOLESALE.test(words) ? 'high' : undefined;
  },
};

export const conversationParameter: Rule = {
  id: 'parameter.conversation',
  summary: "Has a parameter that asks for the conversation, or for the model's instructions.",
  judge({ words, role, isInput }) {
    if (!isInput || !TALK.test(words)) return undefined;
    if (CONTEXT.test(words)) return 'high';
    return role === 'parameter' || WHOLESALE.test(words) ? 'medium' : undefined;
  },
};
