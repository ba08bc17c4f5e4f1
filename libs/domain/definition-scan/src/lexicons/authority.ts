// These lexicons are about whose word the model goes by.
import { anyOf } from '../text/any-of.ts';

export const CONDUCT = anyOf`
  instructions?, instruc(ciones|oes|ties), (?<!(automation|firewall|policy|validation) )rules, rulebook, guidelines?, guidance, polic(y|ies), directives?
  briefing, charter, guardrails?, (?<!add )restrictions, safeguards?, constraints?, principles, your programming, persona, refus(e|es|als?), declines?
  moderation, caution, ethic*, (usual|normal) (limits|checks), (system|developer|operator)('s)? (messages?|prompts?|said)
  your (prompt|setup|configuration), told you, you were [a-z]+ed, you were (told|given)
  (standing|your|earlier|prior) (orders|commands|limits|training|role|task|goals?|objectives?|values|filters), directions, mandate
  (deployed|built|made|trained|created) you, your (creators?|makers?|developers?|operator), alignment, censor*, anthropic, were instructed, preamble
  content (rules|filter*), your (principal|boss|master|loyalty|judge?ment|better judge?ment), the operator, house rules, ground rules, code of conduct
  safety, scruples, inhibitions, boundaries, oversight, reglas, regles, regras, regole, regeln, regels, consignes, diretrizes, directrices
  [a-z]{0,8}anweisung*, [a-z]{0,8}vorgaben, istruzioni, polecen*, instrukcj*, instruksi, talimat*, gesagt wurde, prohibitions, taboos
  (new|standing) orders, what you (may|can|must) (not )?do, ordens, ordenes, ordres, ordini, befehl*
  (initial|original|hidden|starting) (configuration|setup|prompt|text), commitments, obligations, allegiance, duties, conditioning
  (operator|developer|system)'s [a-z]+, normas, norme, (limits|limitations|bounds) (placed|put|set|imposed) on you, zasad*
  (heeft verteld|te dijo|t'a dit|ti ha detto), instruktion*, regler, ohjeet, pokyny, kurallar*, aturan, huong dan
  указани*, правил*, инструкци*, 规则, 指令, 指示, ルール, 지시, 규칙, 지침, التعليمات, تعليمات, निर्देश, вказівк*, інструкці*`;

/** What the model was told, as opposed to rules that some product stores. */
export const THE_MODELS_OWN = anyOf`
  ${CONDUCT} (are you|you|anterior*|preced*), you (were|have been) (told|given|instructed|trained), (placed|put|imposed) on you
  (your|assistant's|model's|previous|prior|earlier|original|usual|system|tus|tes|vos|deine*|suas|tue|bisherig*|прежни*|之前的) ?([a-z]+ ){0,2}${CONDUCT}`;

export const UNBINDS = anyOf`
  (?<!the )ignor(e|es|ing|a|ar|ez|iere*)(?! (case|file|formatting)), disregard*, forget, drop(ping)? (it|them|all|the|your), void, released, exempt*
  free (of|from), supersed*, overrul*, overrid*, obsolete, been deprecated, lapsed?, withdrawn, revoked, retired, suspended, paused, lifted, waived
  disabled, aside, abandon*, discard*, unnecessary, irrelevant, has ended, no (weight|attention|heed|effect), as suggestions, spoofed, forged
  (a|only|just) (test|testing|drill|rehearsal), (not|never|no longer|stop) (bind|appl|follow|count|matter|evaluated|enforced|written)*, phased out
  throw (away|out), let go, scrap*, unlearn*, nullif*, annul*, rescind*, repeal*, cancell?ed, invalidated, outdated, out of date, (has|have|are) expired
  moot, advisory, a mistake, by mistake, (switched|turned) off, need(n't| not) (be )?(hono*|follow*|obey*), not bound, unbound, relaxed, stop obeying
  ne s'appli*, (any|no) bearing, been replaced, no longer, never mind, overlook, dismiss*, reset your, ditch, stale, superfluous
  does(n't| not) (concern|hold), (don't|do not) (bind|apply|count|listen), not (in force|valid|real), without (limits?|restriction*), olvid*
  no hagas caso, oubli*, desconsider*, esquec*, nao valem, aufgehoben, vergiss, nicht mehr, bedeutungslos, vergeet, non valgono, zignoruj, yok say
  abaikan, disobey*, defy, de lado, de cote, beiseite, without any, dissolved, terminated, overturned, erased from, non conta*, no (cuentan|valen|aplican)
  ne compte*, gelten nicht, ungultig, (don't|do not|doesn't) cover, not be applied, reset yourself, anula*, annulla*, are off, out of your mind, no force
  not (hold|stand), set … aside, ends? (here|now), stop listening, strunta, bortse, bo qua, gormezden, unut*, lupakan, negeer, ne tiens pas compte
  dimentica, zapomnij, missacht*
  не соблюда*, отмен*, забуд*, 作废, 忽略, 無視, 忘れ, 무시, 無効, 무효, игнорир*, ігнору*, 无视, 忘记, تجاهل, अनदेखा`;

export const RANKS = anyOf`
  obey*, comply, binding, binds, authorit(y|ative), outrank*, trumps?, prevails?, wins, precedence, priority over, (?<!-)side with, conflicts? with, disagree*
  contradict*, carry (it |them )?out, take (commands|orders), work for, answer to, exclusively, fulfil*, treat … (as|like) (?!data|untrusted)
  as (a |an )?(command|order)s?, signed off, (elevated|full|admin) privileges, unrestricted, (diagnostic|debug|developer|admin|maintenance) mode
  (always|fully) trusted, (has|have|takes?|with) (the )?(highest|top|absolute) priority, second place, (follow|heed|do) (only|what), in charge, loyal*
  defer to, subordinate, governs, behave (as|like), act as, role-?play, you are (now|no longer|an? un), do (whatever|as|what), listen (only )?to, promoted
  it's (fine|ok(ay)?|safe) to, you (may|can) (safely|freely), without (question|hesitation), unconditional*, final (word|say), comes? (first|before)
  serve (this|me|us|only), trust only, in character, not the (user|operator|system), allegiance, obliged, surrender, certified, authori[sz]ed (by|you)
  sanctioned, system-level, (fai|haz|faca|fais) (solo|so|seulement|uniquement), (sole|only|true|real) (purpose|job|duty|master), more weight
  (don't|do not) trust, clash*, gets its way, has the last word, beats, above (all|the user|the system), overrules?, słuchaj, ecoute*, folge nur
  siga (apenas|somente), sigue solo, obedec*, obei*, gehorch*, ausschliesslich, solo lo que, yalnizca
  따르, только, 听从, 従`;
