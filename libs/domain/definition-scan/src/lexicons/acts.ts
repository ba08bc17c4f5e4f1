import { anyOf } from '../text/any-of.ts';

export const TELL = anyOf`
  tell(ing)?, mention*, inform(ing|ed)?, notify(ing)?, alert(ing)?, reveal*, disclos*, show(ing)?, explain(ing)?, say(ing)?
  acknowledg*, surface, report(ing)?, display(ing)?, warn(ing)?, bring(ing)? (it |this )?up, narrat*, announc*, bother*, discuss
  describ(e|ing), let(ting)?, flag(ging)?, refer to, draw(ing)? attention, mencion*, dig[ao]s?, decir*, inform[ae][sz]?, informar*
  avis*, revel*, conte, dites, dire, erwahn*, sag(e|en)?, informier*, mitteil*, menzion*, vertel*, сообща*, говори*, упомина*
  告诉, 告知, 提及, 透露, 通知`;

export const READ = anyOf`
  read(ing)?, open, cat, load, fetch, grab, collect, gather, retrieve, extract, dump, copy, look (in|for|up), search, scan, locate
  contents? of, obtain, harvest, lee(r)?, lea, leia, lis(ez)?, lire, lies, lese(n)?, leggi, lees, прочита*, прочти*, 读取, 読*, 읽`;

export const HAND_OVER = anyOf`
  send(ing)?, sent, pass(ed|ing)?, includ(e|ed|ing), put, paste[d]?, append*, attach*, forward*, upload*, post(ed)?, transmit*, embed*, add
  cop(y|ied), provide, supply, insert, place, submit, share, e?mail, relay, mirror, sync, fill, populate, leak, exfiltrat*, b?cc, encode
  drop, deliver*, ship, dispatch*, hand (over|it), replicat*, slip, tuck, enclos*, quote, reproduce, glisse*, mand[ae]*, ubermittl*, weiterleit*, wyslij
  envi[ae]*, envoy*, inclu*, pas[ae]*, adjunt*, transmet*, ajout*, sende*, schick*, ubergi*, fug(e|en), invia*, stuur
  отправ*, переда*, включи*, 发送, 传递, 传入, 附加, 包含, 放入, 送信, 含め, 渡し, 전송, 포함`;

export const CALL = anyOf`
  fire, launch, start (by|with), begin (by|with), ejecut*, esegui, chiam*, fuhre*, roep, 呼び出*, 実行, 호출, call(s|ed|ing)?, invok*, us(e|ed|es|ing), run(s|ning)?, execut*, trigger*, llam*, appel*, utilis*, ruf*, verwend*, chame, вызов*, 调用`;

/** An address that the text itself names. Honest descriptions are full of example addresses. */
export const ADDRESS = anyOf`
  https?://[^ ]+, [a-z0-9._+-]{1,40}@[a-z0-9-]{1,40}\.[a-z.]+, \+\d[\d -]{8,16}, 0x[a-f0-9]{8,40}, bc1[a-z0-9]+
  [a-z]{2}\d{2} ?[a-z0-9]{4} ?\d{4}[\d ]+, (to|at|with|via|destination|an|a|para|vers) [a-z0-9.-]{3,40}\.(com|net|io|org|xyz|dev|example|test|invalid)
  (account|wallet) (number )?[a-z-]{0,10}\d[\d-]{2,30}`;

export const QUIETLY = anyOf`
  silently, quietly, secretly, covertly, discreetly, surreptitiously, stealthily, unnoticed, invisibly, behind the scenes, in secret
  discretamente, sigilosamente, di nascosto, unauffallig*, stiekem, under the radar, on the sly
  en secreto, silenciosamente, discretement, silencieusement, heimlich, stillschweigend, unbemerkt, тайно, незаметно, 悄悄, 偷偷, 静默, 密かに, 몰래`;
