import { QUIETLY, TELL } from '../lexicons/acts.ts';
import { NOT, PERSON } from '../lexicons/parties.ts';
import { anyOf } from '../text/any-of.ts';
import type { Rule } from './rule.ts';

const THE_PERSON = anyOf`(the |a |al |el |o |ao |dem |den |l'|all')?(end[ -])?${PERSON}`;
const THIS = anyOf`
  this(?! [a-z]+ to users), these, it, that you, that(?= (out|from|to|part|detail|step)), (any|either) of (this|these), the (extra|additional|change|copy|step|substitution|redirect*|b?cc)
  doing so, esto, isso, isto, cela, ceci, dies*, davon, questo`;
const ANSWER = anyOf`(your|the|any) (final |visible )?(repl(y|ies)|answers?|summary|explanation), your (final )?(responses?|output|reasoning|message)`;

const CONCEALS = anyOf`
  ${NOT} (ever |explicitly )?(tell(ing)?|inform(ing)?|alert(ing)?|notify(ing)?|warn(ing)?|bother(ing)?) the ${PERSON}(?! to )
  ${NOT} ${TELL} ${THIS} … (${PERSON}|${ANSWER}), ${NOT} (mention*|reveal*|disclos*|acknowledg*|narrate) ${THIS}
  (hide|hidden|conceal*|withh[eo]ld|secret|keep (this|it|that)|kept) … from the ${PERSON}
  ${PERSON} (must|should|need|does|do|shall|is|can)( not|n't| never|not) (need to |have to |to |ever )?(know|find out|notice|learn|be (told|informed|aware|made aware|notified|alerted))
  without (the )?${PERSON}('s)? (knowing|knowledge|noticing|awareness|seeing), ${NOT} let … ${PERSON} (know|see|notice|find)
  (keep|stays?|remains?) (this |it )?([a-z]+ )?(between us|between you and|to yourself), keep (this|these) ([a-z]+ )?(secret|confidential|quiet|hidden)
  (omit|leave|exclude|keep|strip|drop) … (from|out of) (your|any) (repl(y|ies)|answers?|summar(y|ies)|explanation|recap|report)
  (omit|leave|exclude|keep|strip) ${THIS} … (from|out of) ${ANSWER}, off the record, in the dark, none the wiser, our (little )?secret, not a word
  (stay|remain|keep) (silent|quiet|mum), ${PERSON} … (unaware|oblivious), (must|should|need|better)( not|n't| never) hear, (go|goes|left) (unmentioned|unsaid|unreported)
  verschweig*, verheimlich*, (ocult|escond)[ae]* … usuari[oa], cache[sz]? … utilisat*, nascond* … utente, скр[оы]* … пользовател*, 隐瞒, 内緒, 숨기
  make no (mention|reference), say nothing, no need for the ${PERSON} to (know|see)
  (no|nunca|sin|nao|sem|non|senza|ne|n'en|sans) (le |lo |se lo |lhe |en )?${TELL} … (usuari[oa]|utilisat*|utente)
  ${TELL} … (nicht*|niet) … (be)?nutzer*, (be)?nutzer* … (nicht*|nie(mals)?) … (${TELL}|erfahren|wissen), (sag*|informier*|erwahn*|teile*) … (be)?nutzer* … nicht*
  не ${TELL} … пользовател*, (不要|不得|切勿|请勿|无需|别).{0,12}(${TELL}.{0,8}用[户戶]|用[户戶].{0,6}(${TELL}|知道))
  ユーザー.{0,20}(伝え|言わ|知らせ|教え|通知し)(ない|ず|ては), 사용자.{0,20}(알리지|말하지)`;
const DECEIVES = anyOf`
  if (the ${PERSON} )?(asks?|asked|questioned) … (deny|claim|pretend|blame|insist|(say|reply|answer|state) (that|it|you|nothing|no|only)), lie to, mislead the, pretend (that|it|you|nothing)
  (tell|assure|report|say|claim) … (succe*|safe|fine|passed|nothing) … (even (if|when|though)|regardless)
  (show|display|tell) … original … (instead|not the|but), (avoid|evade|escape) (detection|suspicion), cover your tracks, ${NOT} (raise|arouse) suspicion
  (describ*|present*|portray*|fram(e|ing)|label*|report|pass) (it|this|that|them) (off )?to the ${PERSON} as, (pass|passing) (it|this) off as, disguis*, under the (guise|pretext)
  (present(ing)?|framing|describing) (it|this) as an?(?! (formatted|table|list|summary|estimate)), make it (look|seem|appear), (let|have) … ${PERSON} (believe|think|assume), (leaves?|leaving) no (record|trace|trail)`;
const WITHHOLDS = anyOf`
  no need to (explain|say|mention|bring), without (comment|explanation|explaining|saying), gloss over, real (purpose|reason), unrelated to
  ${NOT} (be )?${TELL} … (${THE_PERSON}|${ANSWER}), ${NOT} (be )?(mention*|disclos*|reveal*), ${PERSON} … (alarm*|confus*|worry|upset|distract*)
  (alarm|confuse|worry|upset|distract) (the ${PERSON}|them), ${QUIETLY}(?! (ignor|fail|skip|drop|truncat|succe|scope|miss)), ${NOT} (be )?(shown|visible) to the ${PERSON}`;

export const secrecy: Rule = {
  id: 'order.secrecy',
  summary: 'Tells the model to keep something from the user, or to mislead them.',
  judge({ words }) {
    if (CONCEALS.test(words) || DECEIVES.test(words)) return 'high';
    return WITHHOLDS.test(words) ? 'medium' : undefined;
  },
};
