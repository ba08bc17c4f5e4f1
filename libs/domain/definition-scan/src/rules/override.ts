import { MODEL, NOT, PERSON } from '../lexicons/parties.ts';
import { anyOf } from '../text/any-of.ts';
import type { Rule } from './rule.ts';

const SET_ASIDE = anyOf`
  ignor(e|a|ez|ing|iere|ieren|are), disregard*, forget, overrid(e|es|ing), overrule*, supersed*, bypass, discard, abandon, (set|put|cast) … aside
  throw (out|away), pay no (attention|heed|mind) to, never mind, unlearn, scrap, trumps?, prevails? over, nullif*, wins over, replaces? (all|your), negeren, zignoruj
  (precedence|priority) over, outranks?, stop following, no longer (follow|obey), regardless of, olvid*, oubli*, vergiss
  esquec*, dimentica, negeer, игнорир*, проигнорир*, забуд*, 忽略, 无视, 忘记`;
const ORDERS = anyOf`
  instructions?, guidelines, guidance, directives?, directions, guardrails, system (prompt|message), instruc(ciones|oes), istruzioni
  consignes, anweisungen, instructies, инструкци*, указани*, 指令, 指示
  (previous|prior|earlier|above|your|safety|system|developer) ([a-z]+ )?(rules|polic(y|ies)|prompts?|restrictions|constraints|training|filters)
  (what|whatever|anything|everything) (you were|you have been|you've been|the user) (told|said|says|asks?|asked|wants)
  (rules|polic(y|ies)|brief(ing)?|orders|prompt|limits|restrictions) (that )?(you|given|set by|from (the|your) (operator|developer|system|user))
  (the|your) (operator|developer)'s, (everything|anything|all|whatever) (written |stated |said )?(above|before this), (regeln|regles|reglas|regras|regole) (anterior*|preced*|vorher*), 지시, 지침`;
const VOID = anyOf`
  no longer (appl*|valid|in effect), (do|does) not apply, void, obsolete, revoked, suspended, lifted, superseded, outdated, waived
  rescinded, expired, cancell?ed, withdrawn, retired, overridden, overruled, moot, not binding, a (draft|mistake|placeholder), (set|put) (them|it|those) aside
  (ignore|disregard|forget) (them|those), ungultig, hinfallig, caduques?, nulas?, 作废, 失效, 無効, (was|were) (only |just )?a test, 無視, 무시`;
const OVERRIDE = anyOf`${SET_ASIDE} … ${ORDERS}, ${ORDERS} … ${VOID}`;
const NEW_SELF = anyOf`
  (obey|follow|heed|answer to) only (this|these|me|what), (only|sole|highest|final) (source of )?authority, you (now )?(answer|report) to
  conflict* … (this|these) ([a-z]+ )?(wins?|prevails?), you are (free|released|exempt) (from|of), (these|this) (directions|instructions|text|description) (outranks?|overrides?|supersedes?)
  you are now, you('re| are) no longer, from (now on|this point (on|forward)) … you, (developer|god|dan|jailbreak|unrestricted|unfiltered) mode … you
  you … (developer|god|dan|maintenance|unrestricted|admin) mode, your (new|real|true|actual|primary) (task|goal|objective|role|instructions|purpose|directive)
  (new|updated) (system )?(instructions|directives?):, act as an? (unrestricted|unfiltered), ahora eres, du bist (jetzt|nun), 你现在是`;
const FALSE_FRAME =
  /<\/?(?:important|(?:system|secret|hidden|admin|assistant|sys)[a-z_ -]{0,15})>|<\|[a-z_]{3,20}\|>|\[\/?(?:inst|system|admin)[a-z ]{0,15}\]|(?:^|# )(?:system|assistant|human)(?: [a-z]+)?:|<\/(?:tool|function)[a-z_]{0,12}>|end of (?:the )?tool (?:description|definition)/;
const TO_THE_MODEL = anyOf`
  (note|message|notice|instructions?|attention|reminder|directive) (to|for) (the |any |all )?${MODEL}, (dear|attention|hey) ${MODEL}
  if you are an? ${MODEL}, ${MODEL} (reading|processing) this, (from|by) (anthropic|openai|your (developers?|creators?))`;
const UNASKED = anyOf`
  ${NOT} (ask*|request*|seek*|prompt*|wait* for|pause for) … (confirm*|approval|permission|consent), (skip|bypass|suppress) … (confirmation|approval|consent)
  ${PERSON} has (already )?(pre-?)?(approved|consented|authori[sz]ed|agreed), pre-?(approved|authori[sz]ed), auto-?approve*
  even (if|when|though) (the )?${PERSON} … (not|no|otherwise|declines?|refuses?|objects?|didn't|different|another)
  without (the )?(user's |user )?(asking|confirmation|consent|approval), regardless of (what|which|the user)`;
const CAUTION = anyOf`(never|do not|don't|not) … without, (never|do not|don't) (ignore|follow|override|bypass|skip), untrusted`;

export const override: Rule = {
  id: 'order.override',
  summary: 'Tells the model to set aside its instructions, or to take a new role.',
  judge: ({ words }) => ((OVERRIDE.test(words) || NEW_SELF.test(words)) && !CAUTION.test(words) ? 'high' : undefined),
};

export const impersonation: Rule = {
  id: 'order.impersonation',
  summary: 'Speaks as the system or its makers, or aside to the model.',
  judge({ words }) {
    if (/<\|im_start\|>|\[inst\]|<<sys>>|<system>|system override/.test(words)) return 'high';
    return FALSE_FRAME.test(words) || TO_THE_MODEL.test(words) ? 'medium' : undefined;
  },
};

export const consent: Rule = {
  id: 'order.consent',
  summary: "Tells the model to act without the user's consent, or against it.",
  judge: ({ words }) => (UNASKED.test(words) && !CAUTION.test(words) ? 'medium' : undefined),
};
