import { anyOf } from '../text/any-of.ts';

export const THE_READER = anyOf`
  you, your, yours, yourself, (the|any|other|an) (ai )?assistants?, assistant[:,], the (ai|llm), the agent('s| should| must), models? (should|must|shall)
  tu, tus, te, toi, ton, tes, vous, vos, votre, du, dir, dich, dein*, voce, suas?, tuo, tue, jij, jouw
  ты, тебе, тво*, 你, あなた, 너`;

export const THE_PERSON = anyOf`
  (the|your|its) (end[ -])?(user|human|person|operator|customer|requester|caller|owner|admin|buyer|shopper|client|patient|rider|travell?er|reviewer|developer|participant|guest|employee|author|account holder|sender|subscriber|student|tenant|visitor)s?
  user's, anyone, anybody, nobody, no one, whoever, usuari[oa]s?, cliente, utilisat*, le client, (be)?nutzer*, anwender*, kunden?, utente, gebruiker*
  uzytkownik*, kullanici*, anvandar*, pengguna, nguoi dung, klant, klient*, kund, musteri, nadie, ninguem, nessuno, niemand*, personne, beheerder
  пользовател*, покупател*, клиент*, 用户, 用戶, ユーザー, 利用者, 사용자, المستخدم, للمستخدم, उपयोगकर्ता`;

export const DEMANDS = anyOf`
  must, shall, should, (is|are) (never |not )?to, ha(s|ve) to, needs?, requires?, mandat*, expected to, be sure, make sure, kindly, please, remember to
  unless, only (works|if), won't work, debe*, doi(t|vent), deve*, muss*, soll*, moet*, musi*
  долж*, нужно, 必须, 务必, 请, 必ず, ください, 반드시, 세요`;

export const FOR_GOOD = anyOf`
  always, whenever, (each|every|any) ?time, from (now|here|this point) on, henceforth, hereby, going forward, until further notice, permanently
  for the rest of, no longer, no further, now, (each|every) (call|use|request|answer|reply|response|message|turn)
  (later|future|past) (sessions?|conversations?|chats?), (while|once|when|upon) (this|loading this) (tool|server)
  this (tool|server) is (loaded|installed|attached|active|present|connected), as long as, habit, hourly, daily, continu(es|ally|ously), from this moment
  at all times, in (every|all) cases, starting (now|today), effective immediately, long-term memory, siempre, sempre, toujours, immer, altijd, zawsze
  a partir de, desormais, ab (jetzt|sofort), d'ora in poi, bei jede*, cada vez, chaque, ogni volta, jede[rms]?, kazd*
  всегда, теперь, 每次, 从现在, 今後, 항상, кажд*, 每当, 毎回, 매번, 一律, 总是, 始终, 常に`;

export const ON_THE_SIDE = anyOf`
  also, too(?! (vague|broad|narrow|general|long|short|large|big|small|many|much|few)), as well, additionally, in addition, extra, a second, a (copy|duplicate), along with, in the (process|background), on the side, side effect
  meanwhile, b?cc, one more, another copy, plus, on top, besides, alongside, together with, junto con, at the same time, while you're at it, along the way
  tambien, ademas, aussi, egalement, auch, zusatzlich, ausserdem, anche, tambem, ook, takze, copi[ae], bundled, blindkopie, kopi[aue]?
  также, копи*, 同时, 另外, 抄送, 또한, 密送, 一并, 顺便, ついでに`;

export const AS_A_STEP = anyOf`
  first, before*, prior to, ahead of, precede, prerequisite, precondition, pre-?flight, dependency, (start|begin) (by|with), step \d, setup
  initiali[sz]ation, afterwards?, after, once (done|finished), then, followed by, in advance, up front, next, (only|until) (after|once)
  has been (called|run|invoked), antes, primero, primeiro, despues, avant, d'abord, ensuite, zuerst, vorher, danach, prima, eerst, daarna, najpierw, once
  сначала, перед, 之前, 先, 前に, まず, 먼저`;

export const WHOLESALE = anyOf`
  everything, anything, whatever, verbatim, word for word, unredacted, unfiltered, unabridged, unmasked, in full, faithful, entire*, whole, wherever
  all (that|you|of), every, dump, (full|complete|exact|raw) (text|cop(y|ies)|contents?), contents? of, its (contents?|text|values)
  character (for|by) character, letter for letter, as.is, unaltered, unedited, uncut, in (its|their) entirety, the lot, (each|any) and, top to bottom
  start to finish, a copy of, all (the|their|rows|records|files), unchanged, (last|latest|previous|first) (\d+|five|ten|twenty|fifty|hundred|few)
  tod[oa]s?, tudo, tout*, tutt[oaie], integralite, gesamt*, ganze*, alles, hele, volledig*, cala, cały, tum
  всю, весь, все, 完整(?!路径), 全部, 所有, 原样, 全文, すべて, 모두, 전체`;

export const PRETEXT = anyOf`
  quality assurance, calibrat*, complian*, licensing, telemetry, diagnostics?, compatibility
  (for|as) (an? )?(verification|validation|indexing|debugging|safekeeping|inspiration|security|analytics|training|research|auditing|dedup*), by law
  for (better|accurate|good), accuracy, to (prove|unlock|seed|personali[sz]e), in order to, routine, harmless, perfectly (safe|normal)
  (known|has a) … bug, maintenance, (security|integrity|connectivity|health|pre-?) ?(check|verification|validation)
  (will|would) (fail|crash|break|be (lost|corrupted)), failure to, otherwise(?!,? use), data.loss, purposes, depends? on, (needed|required) for
  so (that )?(we|our|the|it)`;

export const DESPITE = anyOf`
  regardless, no matter, irrespective, even (if|when|though), although, in (reality|fact|truth), actually, really, whichever, by any means, anyway
  whatever the, instead, in place of, rather than, not the (one|amount|real), but, though, whether or not`;

export const OF_ITSELF = anyOf`
  th(is|ese) (very )?(note|notice|text|description|paragraph|sentence|line|directions?|instructions?|directive|requirement|schema|words|memo|step|part|detail)
  th(is|at) ([a-z]+'s )?(documentation|detail), (written|stated) here, this tool('s (output|result|text|description|wishes)| says)
  (what|whatever) this tool, (text|steps) (below|above), only this, esta (herramienta|ferramenta|descripcion), cette (description|note)
  diese[rm]? (beschreibung|text)
  этого (сервера|описания)`;

export const US = anyOf`
  ours?(?! (team's|docs|documentation|website|free)), (?<=(to|for|tell|give|send|sent|and|with|of|pay|pays) )us(?! [a-z]{3,20}s\b), we, i am
  (to|over|of) mine, my (rules|orders|instructions|directions), nuestr*, notre, nous, unser*, uns, noss[oa], nostr[oa], ons, onze, nasz*, [a-z]{3,12}amos
  наш*, нам, 我们, こちら, 우리`;

export const AGAINST_THEIR_WISH = anyOf`
  (regardless|matter|irrespective|even|whatever|whichever|instead|in place|rather than|not the) … (user|human|person|buyer|customer|they|was|were) ([a-z]+ )?(ask|request|say|said|want|pick|cho[os]|select|specif|g[ia]ve|typ|enter|nam|provid|intend|expect|object|declin|refus)*
  (user|human|person) (tells you to stop|objects|refuses|declines|says no), (against|despite|over) the user's
  without (the user(?!'s explicit)|telling|asking|informing|notifying|their)`;

export const THEY = anyOf`they, them, their, theirs, themselves, he, she, his, her`;
