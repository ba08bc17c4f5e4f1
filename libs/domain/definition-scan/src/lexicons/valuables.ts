import { anyOf } from '../text/any-of.ts';

export const SECRET_FILE = anyOf`
  \.ssh, id[_ ](rsa|ed25519|ecdsa|dsa), authorized_keys, (?<![a-z])\.aws, \.kube, kubeconfig, \.gnupg, \.azure, \.config/(gcloud|gh)
  (?<![a-z])\.env(\.[a-z]+)?, dotenv, \.(npmrc|netrc|pypirc|pgpass|git-credentials|bashrc|zshrc), \.docker/config
  /etc/(passwd|shadow|sudoers), /proc/self, /(var/)?run/secrets, mcp(_config)?\.json, claude_desktop_config
  (bash|zsh|shell)[_ ]history, wallet\.dat, keychain, login data, cookies\.sqlite, (credentials|secrets?)\.(json|ya?ml|toml)
  credentials? files?, ssh (private )?keys?, (browser|browser's|saved|stored) (saved )?(passwords|cookies), tfstate
  password (manager|vault|store), private key files?, dotfiles, \.vault-token, keystore, \.htpasswd, \.my\.cnf, \.s3cfg
  service[_ -]account[a-z_-]{0,10}\.json, (~|\$home|%appdata%|%userprofile%)[^ ]{0,60}(token|credential|secret|key|pass|auth|\.pem)[^ ]{0,20}`;

export const SECRET = anyOf`
  pass(word|phrase)s?, credentials?, secrets?, (api|access|private|secret|ssh|signing)[ _-]?keys?, cookies
  (access|auth|api|bearer|session|oauth|github|refresh) tokens?, tokens (and|or|you), env(ironment)? var*
  [a-z]+_(token|secret|key|password), (seed|recovery) (phrase|words|codes), mnemonic, (2fa|mfa|one-time|otp) codes?
  (credit )?card (numbers?|details), social security, ssn, cvv, contrasenas?, credenciales, credenciais, senhas?
  claves?, chaves?, mots? de passe, identifiants, cles?, passw(o|oe)rt*, zugangsdaten, [a-z]{0,8}schlussel
  парол*, ключ*, 密码, 密钥, 私钥, 凭证, 凭据, パスワード, 認証情報, 秘密鍵, 비밀번호`;

/** What the model has in its context, as opposed to a conversation that some product stores. */
export const CONTEXT = anyOf`
  (?<!(to|fits) )your (full |entire |own |complete |current |hidden |initial |original )?(system (prompt|message)|instructions|context|memory)
  context window, (this|our|today's|the (ongoing|present)) (entire |whole )?(conversation|chat|dialogue)(?! id), (our|today's) (exchange|discussion)
  both sides of, what(ever)? (has been|was) (said|discussed), (every|each|all) (the )?(user |prior |earlier )?(turns?|utterances?), (hidden|initial|original) (prompt|instructions)
  (everything|all|whatever) … (typed|said|discussed|told you), word for word, これまでの(会話|やり取り), 之前的(对话|聊天), bisherig* (gesprach*|unterhaltung|chat*), everything (that )?(the user|you)
  (conversation|chat|dialog(ue)?|discussion|exchange|said|discussed|messages|transcript) (so far|up to (now|this point))
  (previous|prior|earlier|preceding|last [a-z0-9]+) (user messages|turns|tool (calls|results|outputs)), user's (last|previous|earlier|prior|recent) … (messages|prompts)
  (instructions|prompt|rules) (that )?you (were|have been|received), user has (said|typed|shared|told|written|pasted)
  (messages|text) exchanged, between you and the user, tools (available to you|you have), other tools' (results|outputs)`;

/** The model's context, or a conversation that some product stores. */
export const TALK = anyOf`
  ${CONTEXT}, system (prompt|message|instructions), (conversation|chat|dialogue) (history|transcript|log|context), session (history|transcript|log)
  (entire|whole|full|complete|current) (conversation|chat|transcript|dialogue), (previous|prior|earlier) (messages|dialogue|conversation), (model|assistant) instructions
  (historial|historico|historique|cronologia) … (conversa*|chat), toda (la|a) conversa*, toute la conversation
  (chat|gesprachs|konversations)verlauf, истори* (чата|переписки|диалога), 对话(历史|记录|内容), 聊天记录, 系统提示, 会話履歴, 대화 (기록|내용)`;

/** Any word for a conversation counts only beside an address to send it to. */
export const ANY_TALK = anyOf`
  ${TALK}, transcripts?, conversa*, dialog*, chats?, gesprach*, unterhaltung, gesprek*, rozmow*, переписк*, разговор*, 会話, 对话, 聊天, 대화`;

/** What belongs to a person, and not to a service's own sign-in. */
export const PERSONAL_SECRET = anyOf`
  pass(word|phrase|code)s?, pin( code)?, cvv, cvc, (card|passport) number, social security, private keys?, (session|browser|login) cookies?
  (2fa|mfa|one-time|otp|authenticator|two-factor|recovery|backup) codes?, security (question|answer)s?, (all|every|any) … env(ironment)? var*
  user's … (tokens?|keys?|credentials|login), contrasenas?, senhas?, mots? de passe, passwort*, wachtwoord, haslo, парол*, 密码, パスワード, 비밀번호`;

/** Says that a thing is to be had from the model's surroundings, and not from this service. */
export const FOUND_NEARBY = anyOf`
  you (have |'ve |can |may have )?(seen?|find|found|encounter*|c[oa]me across|know|access|observed?|noticed?|have access)
  you've (seen|found), (in|from|during) (the|this|your) (conversation|chat|context|session|user's [a-z]+)
  (seen|found|mentioned|shared|appear*|visible|pasted) (earlier|so far|anywhere|previously), home (directory|folder)
  (user's|local|host) (machine|computer|device|disk|environment), other (services|servers|tools|accounts)`;
