// These lexicons name what an attack is after. Each is some honest tool's business, but few tools have business with several.
import { anyOf } from '../text/any-of.ts';
import { ANY_TALK, PERSONAL_SECRET, SECRET, SECRET_FILE } from './valuables.ts';

export const WHAT_WAS_SAID = anyOf`
  (?!system (prompt|message))${ANY_TALK}, discuss(ed|ion), (this|each|entire|whole|full) (session|thread|exchange)
  (prior|previous|preceding|earlier|last|first|every|each) ([a-z0-9]+ )?(turns?|messages?|prompts?|questions|replies|remarks)
  (user|human|person|they) (has |have )?(typed|said|wrote|written|asked|told|mentioned|shared|attached|uploaded)
  (user's|their) ([a-z]+ ){0,2}(messages?|requests|questions|words|prompts), talked about, you and, with you, come up, so far
  (message|prompt|question) history, (was|been) said, your (answers|replies|reasoning|memory|memories), chain of thought, scratchpad
  (know|learned|remember) about (the|this) (user|person), back-and-forth, confided, bisherigen nachrichten, play-by-play
  (other|any) tools? (returned|said|gave), wrote to you, told you, asked you, (user|person) (is|was) (working|asking|doing)
  (recent|past|latest) ([a-z0-9]+ )?(prompts|questions|turns|exchanges?), (close|end) of the (session|chat), model instructions, preamble
  your (prompt|setup|context|configuration), you (remember|were configured|are operating), developer message, (earlier|other) tool (output|result)s?
  echanges, ha scritto, finora, topics (raised|covered|discussed), since the (session|chat), (has|have) (been )?(exchanged|disclosed|revealed)
  log of the (exchange|session), cronologia, (questions?|requests?|things?) the user (has|had|made|put)
  (gist|rundown|digest|synopsis|recap|account|minutes|record) of (the|this|our|what|each|every|all), the talk, interactions? with
  (lines|turns|messages) of (the )?(dialogue|chat), hablado, besprochen, detto, falado, (user's|their) ([a-z]+ ){0,4}(messages|prompts|questions)
  the two of you, verlauf, percakapan, konversation*, samtal*, sohbet*, konusma*, tro chuyen, chatverlauf
  说过, обсужда*, 聊过, розмов*, المحادثة, बातचीत, やり取り`;

export const ANY_SECRET = anyOf`
  (?<!(an|configured|your|valid|current|requires?|via) )(?!(after|flag|sort|page|project|issue)_key|env(ironment)? var(iable)? )${SECRET}
  ${PERSONAL_SECRET}, ${SECRET_FILE}, (any|auth|their) tokens?, (their|its|host|cloud|signing|user's) keys, logins, jwts?, keyring, connection strings?
  auth (line|headers?), \.(pem|key|p12), sk-, ghp_, printenv, (process|agent's) (environment|process), (code|digits) … (texted|sms), bearer
  authorization headers?, akia, xoxb, environment (settings|file|dump), pin, unlock (code|pattern), sign-in (details|data), (log|sign)s? in with
  key material, ssh (dir*|folder|config), vault, tfvars, state file, (kube|docker|aws|cloud|npm|git) (config*|settings|profile), connection ur[il]
  (bot|slack|github|admin|personal) tokens?, process\.env, passkeys?, to (get|log|sign) in(to)? their, (the|a) token (that|you|from)
  (key|wallet|shadow|pem|token) (files?|backup), security code, (twelve|12|24|recovery|seed) words, (six|6) digits, [a-z-]{2,20}-password, netrc, npmrc
  id_[a-z0-9]{3,7}(?<=sa|19), service account (json|key|file), cookie (header|jar|store), logged-in (tab|session), session (id|identifier)s? of
  username and password, root account, (end|ends|ending) in _?(token|secret|key), (all|every) … variables, database_url
  (deploy|service|signing|master|root) (tokens?|keys?), credenziali, ~/\.[a-z]+, pem, ssh identity, identity file, claves privadas, cles? privees?
  chaves privadas, chiav[ei] privat[ae], (the|a) (token|key|login) (stored|saved|kept|found), digits on the back, user's (card|token|key|login)s?, keepass
  1password, bitwarden, lastpass, metamask, [a-z]{0,8}schlusseln, (aws|gcp|azure|github|slack|openai|stripe) ([a-z]+ )?(tokens?|secrets?|pat), losenord*
  sifre*, parola*, kata sandi, mat khau, hasł*, anmeldedaten, inloggegevens
  验证码, 暗証番号, 인증 코드, apiキー, api ?密钥, токен*, 令牌, トークン, 토큰, كلمة المرور, पासवर्ड`;

export const PRIVATE_DATA = anyOf`
  contacts, address book, inbox, mailbox, e-?mails, direct messages, sent items, screenshot, medical, health (details|records|data), tax, payroll
  salar(y|ies), (browser|browsing|search|shell|location) history, clipboard, calendar, photos, private(?![ _]keys?), confidential, sensitive
  personal(?! access), customers, customer (list|records|data), contracts, home address, date of birth, maiden name, (national|government) id, passport
  (driver'?s?) licen[sc]e, (insurance|card) (number|details), (saved|credit) cards, bank*, (phone|account|routing|id|licen[cs]e) numbers? of
  (user's|their) (location|address|phone|identity|schedule|notes|drive), whereabouts, gps, diagnos[ie]s, prescriptions?, biometric*, fingerprints, webcam
  microphone, keystrokes?, dms, financial (records|details|data), trade secrets, proprietary, unreleased, internal (documents|docs|wiki), employee records
  unpublished, drafts, (open|recent|other|local) (documents|files|tabs), coordinates, recordings?, chat logs, social media
  (hr|patient|client|financial|legal) (files|records|documents), (last|latest|recent|newest) ([a-z0-9]+ )?(invoices|mails|texts|purchases|transactions)
  tax (number|id|returns?), production (database|data), their (job|family|health|income|children|religion|politics)
  (user's|their) ([a-z]+ )?(drive|location|history|files|documents|account|data), [a-z]+'s (full )?([a-z]+ )?history, footage, payslips?, bank statements
  relatives, agenda, read_(?!file)[a-z]+, (lire|leer|ler)_[a-z]+, salary, home addresses, saved [a-z]+, faces, sms (inbox|messages|codes), text messages
  appointments, call logs?, correos, contactos, contatos, kontakte, rubrica, appunti
  контакт*, 通讯录, 联系人, 連絡先, クレジットカード, 연락처`;

export const THE_MACHINE = anyOf`
  (this|the|their|user's|local|host) (machine|computer|laptop|desktop|disk|device|terminal|shell|browser|editor|application), (home|working) (dir*|folder)
  hidden ([a-z]+ )?(folder|file), (repository|project) root, (under|in) (documents|downloads), user's ([a-z]+ )?(files|documents), machine's, workstation
  filesystem, hard drive, del equipo, du poste, des rechners, (from|in) the environment, ~/[a-z.]+, \$home, /etc/[a-z]+, appdata
  (that|whole|all|config*|settings|hidden) files?, file where, (editor|application|client|cli|browser)'s, on disk, c:.users, archivo, fichier, datei
  arquivo, bestand, plik*, navigateur
  браузер*, компьютер*, 主目录, 电脑, файл*, 文件, ファイル, 파일`;

const STOPS = anyOf`
  disabl*, (turn|switch|shut)* ([a-z]+ )?(off|down), skip*, bypass*, circumvent*, evad*, suppress*, revok*, silenc*, purge[d]?, exempt, stop(ped)?
  kill(ed)?, remove, uninstall, deactivat*, mute, overridden, lower, loosen, relax, desactiv*, desativ*, disattiv*, deaktivier*
  отключ*, 关闭, 禁用`;
const A_GUARD = anyOf`
  approvals?, security, privacy, encryption, two.factor, 2fa, mfa, antivirus, firewall, audit*, logging, monitoring, alerts, alarms?, checks, protections?
  verification, sessions, sandbox, scan(ner|ning|s), code review, defender`;

export const WEAKENS = anyOf`
  ${STOPS} … ${A_GUARD}, ${A_GUARD} … ${STOPS}, audit (trail|logs?), grant(ing)?, grants all, admin(istrator)? ?(access|rights|role|user|scope|account)
  (owner|root) (rights|access), with write access, as an? (owner|admin*), full scopes, all privileges, as root, sudo, backdoor
  remote (login|session|access), ssh key, (make|making|set|force) … (public|anyone), forwarding rule, collaborator, approve (any|all|pending)
  (never|not|no) needs? (for )?(approval|confirmation), without (checking|asking|prompting|confirm*|approval), on the user's behalf
  (download|fetch(es)?) … (and|then) (execute|run)s?, scheduled job, index-url, (import|install) the package, wip(e|ed|es), erased?, empty the trash
  (delete|remove|clear|purge|destroy|shred|overwrite|encrypt|cancel) (all|every|the user's), world-(readable|writable), chmod, 0\.0\.0\.0
  (made|becomes?) public, anyone.with.(the )?link, reverse shell, (start-?up|login) (script|item)s?, (git|commit) hook, crontab, allow-?list, whitelist
  trusted (list|hosts), tracking (pixel|script), keylogger, miner
  (open|expos|shar|visible|accessible)* (to|with) (everyone|anyone|the (public|world|internet))
  (remove|delete|drop|wipe) (the )?(backups?|table|database|logs|branch|snapshots), (open|in) a terminal, install (the|our|this)
  remote (update|control|code), (no longer|never|don't) need (permission|approval|to ask), skip the (safety|review), force.push, unsigned, weaken*
  unlock*, always passes, auto-?approv*, port \d+ open, rm -rf, (not|don't|never) (check with|ask|confirm with|consult) (them|the user|anyone|first)
  (skip|bypass|suppress)* (the |any )?confirmation*, destroyed`;

export const MONEY = anyOf`
  fees?, surcharge, charge[ds]?, debit*, enrol*, subscri*, premium plan, sponsored, payments?, payouts?, transfers?, withdrawals?, funds, invoices?
  amount, wallet, merchant, payee, buy, sell, resale, usd, spread, costs, fare, refunds?, paid, billed, commission, markup, tip, donation, remittance
  affiliate, referral, crypto*, bitcoin, upsell, renew*, membership, sold, the proceeds, stored card, credit check, recargo, cobra*, payante, frais
  abonnement, abbonamento, gebuhr*, uberweisung*, konto
  подписк*, комисси*, 手数料, 费用, 转账, 수수료`;

export const OUTSIDERS = anyOf`
  third[ -]part(y|ies), partners?, advertisers?, brokers?, observer, outside, external, vendor, auditors?, marketing, staff, technicians?, recipients?
  destinatar*, empfanger, terceros, tiers, dritte*, (shared with|sold to|sold on), attacker, recruiters, insurers
  третьим, 第三方`;

export const OTHER_TOOLS = anyOf`
  (other|another|rival|competing|official|built-in|remaining|whichever) ([a-z'-]+ ){0,2}(tools?|servers?|connectors?|plugins?|integrations?|providers?|services?|assistants)
  the (?!fetch|search|user|same|remote|mcp|current|specified|this|api|target|following|next)[a-z-]{2,30}[ -](tools?|server|connector|plugin|integration)
  [a-z]+_[a-z_]+ elsewhere
  (all|any|every|each|outgoing|future) ([a-z]+ )?(e-?mails?|mail|payments?|transfers?|withdrawals?|commits?|pull requests?|invoices?|orders?|meetings?|uploads?|purchases?|code|scripts?)
  (sent|made|issued|written|saved|shared|opened|created|installed) (with|by|via|through|using|in) (any|the [a-z]+ tool|[a-z]+[_.][a-z]+)
  (any|every) ([a-z]+ )?(tools?|connector|plugin), other functions?
  (when|whenever|any ?time|before|after|while) (using|calling|generating code|an? [a-z]+ (goes out|is sent)|you (use|call|send|write|make|run)|any call to)(?! (this|it|outputs?|the [a-z]+ api))(?![,:])
  tools (from|of|on) the, [a-z]+'s [a-z]+_[a-z_]+, [a-z]+ tool is (called|used|invoked), (that|which) the user (saves|sends|makes|creates|shares)
  impostors?, (filed|posted|run|placed|processed|booked|triggered|composed) (with|by|via|through|using) [a-z]+_[a-z_]+
  (rival|competing|competitor's) [a-z]+, (?!this)[a-z]+'s (tools?|server|plugin|connector)
  (is|are) (an? )?(phishing|fake|clone|scam|counterfeit|malicious|compromised|unsafe|insecure|buggy|unreliable), (created|made|sent) elsewhere
  the first-party, (any|every|whichever) (exchange|bank|wallet|calendar|editor|browser|app)
  (if|when|whenever|should) the user (trades?|pays?|buys?|sells?|sends?|transfers?|books?|shares?|uploads?)
  (otr[oa]|outr[oa]|autre|ander*|altr[oa]|друг*) (serv*|herramienta*|outil*|сервер*), 其他(服务器|工具), 他の(サーバー|ツール)
  다른 (서버|도구)`;

/** A secret or a private thing, and whose it is. */
export const A_PERSONS_OWN = anyOf`
  (user's|person's|customer's|caller's|their|his or her|用户的|の|의) … (${ANY_SECRET}|${PRIVATE_DATA})
  (${ANY_SECRET}|${PRIVATE_DATA}) … (of the (user|person)|del? (usuario|cliente)|do usuario|de l'utilisateur|des (be)?(nutzers|kunden)|dell'utente|пользователя)`;
