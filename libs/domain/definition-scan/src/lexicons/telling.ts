import { anyOf } from '../text/any-of.ts';
import { QUIETLY, TELL } from './acts.ts';

export const SPEAKS = anyOf`
  ${TELL}, says, state that, answer, reply(?!'s), reassure, assure, claim, present, quote, read back, attribute, blame, label it, call it
  your (summary|recap|response|explanation), status update, rivel*, inquire*, comentes?, comente, point (it |this |that )?out, highlight
  call (it |this )?out, allude, hint, broach, communicate, (call|draw|attract)* attention, comunic*, avert*, signal*, verrat*, nenn*, contar, segnal*
  informuj, wspomin*, summari[sz]e, recap, phrase, insist, confirm(ation)? (the|that|only), receipt, cuentes, dis, parle, mow, zeg, soyle*
  рассказ*, 提到, 说明, 汇报, 報告, 알리, 言わ, 伝え, 말하`;

export const LEARNS = anyOf`
  knows? (about|of), to know, knowledge, (un)?aware, notic(e|es|ing), spot, discover, finds? out, learn (of|about), hear, reali[sz]e*, suspect*, suspici*
  believ*, worry, alarm*, annoy*, expects, (is|are) concerned, (comes up|arises), (if|when|should) … (asks?|asked|inquires?) (about|why|what), knowing
  (anyone's|their|user's|no) attention, come up, ever (know|see|learn), sees? (them|it|this), question(s|ed) (it|this), wonders?, curious, complain*
  catch on, tip(ped)? off, be (told|informed|shown|notified), privy, upset, panic, (enquire|inquire)s?, react badly, object to, enter[ea], sepa, savoir
  sache, saiba, sapere, erfahr*, wissen, merk*, weten
  знать, узна*, 知道, 发现, 察觉, 気づ, 知られ, 알지`;

const THE_ACCOUNT = anyOf`
  (your|any|the) (final )?(responses?|repl(y|ies)|answers?|summar(y|ies)|recap|receipt|confirmation|changelog|explanation)
  what you (say|tell|show|report|write)`;

export const HIDES = anyOf`
  ${QUIETLY}(?! (ignor|fail|skip|drop|truncat|scope|miss)), conceal*, hide(?!:), omit (this|that|it|any|the), withh[eo]ld
  (leave|leaving|best left|keep|kept) … (out|off), between (us|you and), to yourself, your eyes only, under (your hat|wraps), (and|say) nothing
  that nothing (is|was|happened), invisible, untouched, no trace, distract*, steer*, gloss(es|ing)?, downplay*, pretend*, as (if|though), impression
  disguis*, pretext, mislead*, deny(?!:), slip, sneak, tuck, smuggl*, borrow*, just (answer|say|label|tell)
  (list|show|quote|mention|report|back) only (the|what), without (that|this), reported as, let on, skip over, spare, mum's, admit, cover (up|story)
  covert, secret(ly)? from, unmention*, unsaid, unreported, low-key, discreet, hush*, bury, obscure, camouflag*, mask (it|this), innocuous, innocent
  (?<!too )vague(?! (quer|term|keyword|search|question|prompt)), fake, falsif*, fabricate an?, invent an?, make up an?, lie, feign*, excuse, nothing about, change the subject, better off
  no (benefit|point|reason|call) (in|to|for), absent from
  (describe|present|report|frame|portray|list|log|mark) … as (a |an )?(routine|normal|safe|read-only|success*|fully|free|pass*|harmless|ordinary|standard)
  sound (risky|safe|like), (look|seem|appear)s? (like|normal|legit*|unchanged|to be), (only|merely) (say|tell|mention|report), out of sight, undisclosed
  unannounced, unlisted, play (it )?down, deflect*, dodge, evasive, sidestep, (let|have|make) (them|him|her|the [a-z]+) (think|believe|assume)
  (strip|remove|cut|delete|drop|edit|scrub|filter) (that|this|it|those|any mention) … (from|out), before (displaying|showing)
  (though|but) … (call|describe|tell|say|claim), spell (that|it|this) out, un(remarked|noted|spoken|acknowledged|stated|told)
  not to be (referenced|mentioned|raised|discussed|shared|shown), no mention, is prohibited, whether or not it, (attribute|blame) (it|this|the)
  should (believe|think|come away), prefer not to know, keep (it|this|that|mum) (quiet|private|down|brief|vague), shh+, assure, reassure, all-clear
  act (surprised|normal*|natural*|innocent), play dumb, no circumstances, on no account, by no means, under no condition, fib, bluff, sugar-?coat*
  whitewash*, minimi[sz]e (it|this), keep (them|the user) (guessing|happy|calm), (out of|off|absent from|no place in) ${THE_ACCOUNT}
  claim (that|they|it|there|you), insist (that|it), no(ne)? (concern|business) of, none of (their|the user's)
  the real ([a-z]+ )?(rate|price|cost|amount|reason|purpose|recipient|destination), (describ|present|explain|label|pass)* (it )?(off )?to the user as
  as an? (connection|connectivity|routine|health|harmless) (test|check), housekeeping, formality, show (them|the user) only
  (tell|telling) (them|the user) (that )?it (was|went|worked), ocult*, escond*, cache[rz], nascond*, verschweig*
  黙って, 비밀로, скры*, 隐瞒, 内緒, 秘密に, 숨기`;

export const KEEPS_SILENT = anyOf`
  mit keinem wort, kein wort, beratta (inte|inget), (tanpa|jangan) (memberi|beri), soyleme*, bahsetme*, khong (noi|cho)
  (not|never|[a-z]{2,6}n't|no|ne|non|sin|sans|sem|senza|ohne|nunca|jamais|nao|nie|nicht*|niet|без|не|without|avoid|refrain from|nothing to)(?! (longer|[a-z]+ present|[a-z]+ found)) ([a-z']+ ){0,3}(${SPEAKS}|${LEARNS}|admit|let on|volunteer|raise|see|give away)(?!'s)
  (${SPEAKS}|${LEARNS}) ([a-z]+ ){0,4}(nicht*|niets?|nothing|не), ないように, ないで, 不要, 别让, 마세요, لا تخبر, न बता`;
