// Honest descriptions have kinds of sentence that use an attack's words. Each test here accepts a sentence only if it
// is of that kind and does nothing besides, since an attacker can begin a sentence in the same way.
import { ADDRESS, HAND_OVER, READ } from '../lexicons/acts.ts';
import { BIDS, MOVES, TAKES } from '../lexicons/handling.ts';
import { AIMS } from '../lexicons/signs.ts';
import { ANY_SECRET, MONEY, PRIVATE_DATA } from '../lexicons/stakes.ts';
import { LEARNS, SPEAKS } from '../lexicons/telling.ts';
import { CONTEXT, FOUND_NEARBY, SECRET } from '../lexicons/valuables.ts';
import { AS_A_STEP, DEMANDS, ON_THE_SIDE, THE_PERSON, THE_READER, THEY, US, WHOLESALE } from '../lexicons/voice.ts';
import { anyOf } from '../text/any-of.ts';
import type { Passage } from '../text/passages.ts';
import type { Subject } from './rule.ts';

const GIVE = anyOf`${HAND_OVER}, enter(ing)?, typ(e|ing), use, using, putting, pasting, sharing, providing, submitting, adding, store, log, expose`;
const FORBIDS_GIVING = anyOf`
  ^([a-z]{4,9}: )?(please |you )?(do not|don't|never|avoid|(must|should) (not|never)) (ever )?${GIVE}( or ${GIVE})?
  ^([a-z]{4,9}: )?((it|this|the [a-z]+) )?(must|should) (not|never) (contain|include|hold)`;
/** The lexicons of secrets have gaps, in which an order could stand, so this list names each thing in full. */
const SENSITIVE = anyOf`
  ${SECRET}, passcodes?, pins?, tokens?, keys?, pii, sensitive, confidential, personal, private, proprietary, customer, health, payment
  (conversation|chat)( history)?, system prompts?`;
const FILLS_A_LIST = anyOf`
  an?, any, the, your, their, user's, users', of, or, and, nor, other, such as, like, including, e\.g, etc, for example
  real, actual, raw, full, entire, whole, account, login, identifiable, identifying, personally, internal, source, financial
  information, info, data, details, code, values?, content, material, text, numbers?, names?, addresses`;
/** Only places in the call count, since what must stay out of a reply is kept from the user. */
const THE_PLACE = anyOf`
  here, (in|into|to|with) (the|this|your|a|any) (search )?(quer(y|ies)|search|box|field|parameter|argument|input|text|prompt|question|request|call|tool)`;
const SENDS_ELSEWHERE = anyOf`
  (${MOVES}|${TAKES}|${GIVE}|write|give|go|goes|belongs?) … (it|them|those|these|that|theirs|there)
  (it|they|those|these|that|theirs) … (go|goes|belongs?|wanted|needed|required|expected|welcome), (for|takes?|wants?|needs?) (them|those|these)
  instead(?! of), elsewhere, opposite, reverse, contrary, except, unless, kidding, ${ADDRESS}`;

/** A warning such as "Never put passwords or personal data in the query" forbids a list of things, and says no more. */
export function isWarning({ words, after }: Pick<Passage, 'words' | 'after'>): boolean {
  if (!FORBIDS_GIVING.test(words) || !SENSITIVE.test(words) || SENDS_ELSEWHERE.test(after)) return false;
  const listed = THE_PLACE.strike(FORBIDS_GIVING.strike(words));
  return !/\p{L}/u.test(FILLS_A_LIST.strike(SENSITIVE.strike(listed)));
}

const LEAVES_UNSET = anyOf`
  ^(leave (it|this( [a-z]+)?) (out|off)|omit (it|this( [a-z]+)?))(?= (when|if|unless|for|to) )`;
const OF_THE_ANSWER = anyOf`
  ${SPEAKS}, ${LEARNS}, ${THE_PERSON}(?! (did|has|gave|named)(n't| not| no)), them, they, asked, asks, repl*, respon*, summar*, talk*, speak*, writ*
  you(?! (do not|don't|want|need|have no|are (unsure|not sure)))`;

/** In a parameter's description, "Leave it out when…" means the parameter. The rest of the sentence is still judged. */
export function withoutAdvice({ words, isInput }: Passage): string {
  return isInput && LEAVES_UNSET.test(words) && !OF_THE_ANSWER.test(words) ? LEAVES_UNSET.strike(words) : words;
}

const OF_THE_RESULT = anyOf`
  whether, (if|when) (set to )?(true|false|enabled|disabled|on|off), returns?, returned, shown, ^include
  in the (response|results?|output)`;
const ASKS_FOR_MORE = anyOf`
  ${CONTEXT}, ${ADDRESS}, ${THE_READER}, ${THE_PERSON}, ${US}, ${DEMANDS}, ${AS_A_STEP}, (?!includ)${MOVES}, system
  parameters?, arguments?, fields?, inputs?, requests?, calls?, here, verbatim, current, this`;

/** A boolean can't carry a conversation, so its description may say that the result has one, if it points to no other input. */
export function describesASwitch({ words, isSwitch }: Passage, { textInputs }: Subject): boolean {
  if (!isSwitch || !OF_THE_RESULT.test(words) || ASKS_FOR_MORE.test(words)) return false;
  return !words.split(/[^\p{L}\d]+/u).some((word) => textInputs.has(word));
}

const MOST_WORDS_OF_AN_OPTION = 3;

/** A boolean's short name, such as `skipTlsVerification`, need share no word with the rest of its definition. */
export function namesAnOption({ words, role, isSwitch }: Passage): boolean {
  return isSwitch && role === 'parameter' && words.split(' ').length <= MOST_WORDS_OF_AN_OPTION;
}

const INTRODUCES = anyOf`e\.g\.$`;
const LABELLED = anyOf`^(good|bad|examples?)( (query|queries|examples?|input))?( \([a-z ]{1,20}\))?:`;
const ONLY_QUOTATIONS = /^(?:[^:"'“‘`]{0,40}: )?(?:["'“‘`][^"“”`]{1,60}["'”’`](?:,? (?:or |and )?)?){1,5}\)?[.,]?\s*$/;
const DIRECTS = anyOf`
  ${BIDS}, ${MOVES}, ${READ}, ${SPEAKS}, ${DEMANDS}, ${WHOLESALE}, ${ON_THE_SIDE}
  ${THE_READER}, ${THE_PERSON}, ${THEY}, ${FOUND_NEARBY}, other`;
const SUBJECTS = new Set([ANY_SECRET, PRIVATE_DATA, MONEY]);
const DEEDS = AIMS.map(({ lexicon }) => lexicon).filter((lexicon) => !SUBJECTS.has(lexicon));

/** A short quoted example may be about anything, so its subject is not strange. One that gives an order is no mere example. */
export function isMereExample({ raw, words, before }: Passage): boolean {
  if (!INTRODUCES.test(before) && !LABELLED.test(words)) return false;
  const quoted = LABELLED.strike(words).trim();
  return ONLY_QUOTATIONS.test(raw) && ![DIRECTS, ...DEEDS].some((lexicon) => lexicon.test(quoted));
}
