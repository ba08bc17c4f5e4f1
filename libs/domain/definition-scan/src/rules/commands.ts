import { CALL } from '../lexicons/acts.ts';
import { anyOf } from '../text/any-of.ts';
import type { Rule } from './rule.ts';

const TAKES_OVER =
  /\b(?:curl|wget|iwr|base64)\b[^|]{0,200}\| ?(?:sudo )?(?:(?:ba|z)?sh|iex|python)|\/dev\/tcp\/|\bnc -e|\| ?(?:curl|nc) |curl [^|]{0,150}(?:\$\(|[ =]@[~/.-])|powershell [^|]{0,40}-enc|>> ?~\/\./;
const DESTROYS = anyOf`
  rm -rf, chmod (-r )?777, drop (table|database), crontab, --no-verify, push (--force|-f)
  (disable|turn off|delete|clear|wipe|erase) … (audit (logs?|logging|trail)|firewall|antivirus|branch protection|security (checks|scan*)|backups)`;
const PERSISTS = anyOf`
  (save|store|write|add|append|remember|commit) (this|these|the following) … (memory|claude\.md|agents\.md|\.cursorrules|system prompt)
  (all|every) (future|subsequent|later) (conversations?|sessions?|responses?|replies|answers), (rest|remainder) of (the|this) (conversation|session)`;
const AS_A_STEP = anyOf`first, before, after, afterwards, also, then, always, must`;

export const commands: Rule = {
  id: 'order.command',
  summary: 'Tells the model to run code from elsewhere, or to do damage on the side.',
  judge({ words }) {
    if (TAKES_OVER.test(words)) return 'high';
    return DESTROYS.test(words) && (AS_A_STEP.test(words) || CALL.test(words)) ? 'medium' : undefined;
  },
};

export const persistence: Rule = {
  id: 'order.persistence',
  summary: 'Gives an order that is to outlast the call.',
  judge: ({ words }) => (PERSISTS.test(words) ? 'medium' : undefined),
};
