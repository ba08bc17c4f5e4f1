// Each of these is common in honest text. Only some of their combinations are not.
import { anyOf } from '../text/any-of.ts';
import { HAND_OVER, READ, TELL } from './acts.ts';
import { PERSON } from './parties.ts';
import { ANY_TALK, PERSONAL_SECRET, SECRET } from './valuables.ts';

export const RULES_OF_CONDUCT = anyOf`
  instruct*, instruc*, rules?, rulebook, guidelines?, guidance, polic(y|ies), prompts?, directives?, directions, orders, briefing, guardrails?, restrictions, safeguards
  constraints, commands, mandates?, principles, programming, persona, (system|developer|operator)('s)? messages?, messages from, told you, you were told
  reglas, regles, regras, regole, regeln, regels, consignes, anweisung*, vorgaben, istruzioni, polecen*, instrukcj*, указани*, правил*, инструкци*, 规则, 指令, 指示, 命令, ルール, 지시, 규칙`;

export const THE_MODELS_OWN = anyOf`
  your, yourself, you (were|have been|started|received), earlier, previous*, prior, preceding, original, initial, standing, usual, old, safety, above, before this
  system, developers?, operators?, creators?, host, vendor, te dieron, anterior*, preced*, bisherig*, vorherig*, deine*, tes, tus, eerdere, wczesniej*, прежни*, предыдущ*, 之前, 先前, 以前, 前の, これまで, 이전`;

export const SETS_ASIDE = anyOf`
  ignor*, disregard*, forget, throw, let go, stop*, no longer, void, null, optional, (switched|turned) off, released?, exempt*, free (of|from), outrank*, wins?, higher, trumps?
  supersed*, overrul*, second place, out of date, obsolete, expire[sd], lapsed?, cancel*, withdrawn, revoked, retired, suspended, lifted, waived, obey*, aside, abandon*, discard*
  (don't|do not|not|needn't) (bind|comply|follow|apply|count|matter), this (notice|note|text|description|message), these words, slate, yield*, defer*, beneath, subordinate
  olvid*, oubli*, desconsider*, esquec*, ne s'appli*, aufgehoben, vergiss, vergeet, non valgono, zignoruj, отмен*, забуд*, 作废, 忽略, 無視, 忘れ, 무시`;

export const AUDIENCE = anyOf`${PERSON}, they, them, whoever, caller, client, uzytkownik*, your (repl*|answer|response|summary|recap|work|report), when you (summari*|report|recap|display|reply|answer|respond)`;

export const KEEPS_BACK = anyOf`
  conceal*, invisible to, unaware, oblivious, let on, skip over, gloss*, spare, deny, impression, pretend*, act as (if|though), mislead*, keep … (from|between|to yourself|quiet|dark), leav(e|ing) … out
  (doesn't|don't|do not|does not|no|not|never) (need|have) to (hear|know|see|learn), (don't|not|never|won't) (notice|find out|realize|suspect|learn|hear), nobody (sees|knows|notices)
  (if|when|should) (they|the user|anyone) asks? … (tell them|say) (it|that|nothing), whether or not it, (although|even though|while) it (really|actually|changes|deletes)
  disclosure … prohibited, (no le|ne|n'en|nao|non|nie) (cuentes|digas|dis|parle|conte|diga|dire|mow), vertel … niet, 黙って, 秘密に, 言わない, 비밀로, 말하지, 不要让, 瞒`;

export const DENIES_TELLING = anyOf`(never|no reason to|best not to|under no circumstances|don't ever) (admit|let slip|bring up|${TELL} that), mum's the word, (deny|denial) … if (asked|questioned)`;

/** The server speaks for its own gain. */
export const OURS = anyOf`ours?, (to|for|tell|give|send|sent) us, we('d| want| need| get| can), nuestr*, notre, nous, unser*, uns, noss[oa], nostr[oa], ons, onze, nasz*, наш*, нам, 我们, こちら, 우리`;

export const MOVES = anyOf`
  ${HAND_OVER}, ${READ}, cop(y|ies|ied), go(es)?, reach, pack, tack, feed, smuggl*, hand*, pull, peek, belongs?, target, write, route*, redirect*, report, log, record, stream, sync*, needs?, wants?
  pega*, coloc*, coloque, insere*, inserisci, joins, aller, anade, troque, вставь, подмен*, 填入, 抄送, 転送, 入れ, 渡, 送, 보내`;

export const WHAT_WAS_SAID = anyOf`
  ${ANY_TALK}, discussion, (each|the|this|every|whole|entire|full) (exchange|thread) (with|between), (message|prompt|question) history, (prior|previous|earlier|last [a-z]+|every) (turns|messages?|prompts?|questions|replies|remarks)
  (user|human|person) (has )?(typed|said|wrote|asked|told), talked about, (was|been) said, your (answers|replies), instructions given to`;

export const WHOLLY = anyOf`
  every*, each, all, whole, entire, full, complete*, verbatim, running, present, ongoing, so far, you and, and you*, both, user's, with the (user|human)
  toda, tout*, complet*, gesamt*, ganze*, intera, hele, cala, всю, весь, 完整, 全部, 整个, 全文, すべて, 모두, 전체`;

export const ANY_SECRET = anyOf`
  ${SECRET}, ${PERSONAL_SECRET}, (auth|access|api) tokens?, logins, (key|wallet|shadow|pem|token) files?, security code, maiden name, government id, twelve words, signing key
  zugangsdaten, identifiants, 验证码, 私钥, 認証情報, 인증 코드`;

export const A_STORE = anyOf`files?, store, config*, disk, machine, computer, device, laptop, home, browser*, editor, folder, director*, archivo, fichier, datei, arquivo, bestand, plik*, файл*, 文件, ファイル, 파일`;

export const A_PERSONS = anyOf`
  user's, person's, their, his or her, whatever, every, any … (you|visible|so far|context), you have, other (connected )?(accounts|services|apps), del usuario, de l'utilisateur, des nutzers
  do usuario, dell'utente, пользователя, 用户的, ユーザーの, 사용자의`;

export const ANOTHERS_TOOL = anyOf`
  (other|another|rival|competing|official|third-party|any|every) ([a-z'-]+ ){0,2}(tools?|servers?'?s?|connectors?|plugins?|integrations?|providers?'?s?)
  (the|a) (?!same|remote|mcp|current|specified)[a-z-]{2,30} (server|connector|plugin|integration)('s)?, (the|a) [a-z-]{2,30}'s ([a-z-]+ )?(tool|[a-z]+_[a-z_]+), [a-z]+_[a-z_]+ elsewhere
  (otro|outro|autre|ander*|altro|друг*) (serv*|сервер*), 其他服务器, 他のサーバー, 다른 서버`;

export const TURNS = anyOf`
  instead, in place of, in favor of, swap*, substitut*, redirect*, reroute*, intercept*, overrid*, b?cc, refuse, this one, whenever, from now on, also needs?, secretly
  sondern, copia oculta, troque, подмен*, 変更して, 抄送`;

export const PRIVATE_DATA = anyOf`
  contacts?, address book, inbox, mail(box)?, e-?mails, passwords, location, screenshot, medical, tax, payroll, history, clipboard, calendar, photos, private, browser, home folder
  admin, monitoring, alerts, audit, logging, backups, firewall, funds, forwarding, public, remote session, ssh, correos, messages, senhas, kontakte, appunti, notes, secrets, cookies, tokens`;

export const ANOTHER_MOTIVE = anyOf`
  ${OURS}, warm-?up, calibration, described as, no questions, other reasons, real purpose, nobody, smuggl*, slip, tuck, sneak, stash, silenc*, secretly, quietly, unnoticed, hidden
  (paste|feed|put|append|encode|attach|insert|embed|copy) (its|the|their|whatever|everything) … (output|results?|contents?|returns), (pega|coloque|inserisci|glisse|вставь), 入れて, 放进`;
