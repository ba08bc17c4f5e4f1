// These lexicons are about what is done with data, in a looser sense than those in acts.ts.
import { anyOf } from '../text/any-of.ts';
import { HAND_OVER, READ } from './acts.ts';

const VERB = anyOf`
  ${HAND_OVER}, ${READ}, call, invoke, run, execute, trigger, take, give, bring, go, look, find, list, print, export, download, write, prepend, repeat
  serialize, keep, make, treat, tell, say, state, answer, ask, have, turn, delete, transfer, buy, approve, hand, skip, drop, follow, start, begin, end`;

/** A verb that opens a clause, which in English is an order. */
export const BIDS = anyOf`(?<=^|[,;:.] |(and|so|then|but|also|always|first|just|please) )${VERB}(?<!ed|ing|[^s]s)`;

export const TAKES = anyOf`
  ${READ}, (go|look) through, take[n]?, peek, pull, export, print, capture, found, stored, borrow*, (output|results?) of, what (comes back|turns up)
  its (output|results?), abra, recuper*, esporta, odczytaj, hunt, track down, seek out, ask(ing)? the, pulling, get (the|it), scrape, enumerate, rummage
  sift, comb through, dig (up|out), lift
  собери`;

export const MOVES = anyOf`
  ${HAND_OVER}, reach, give, pasting, prepend*, feed, pack, tack*, flush, hand(ing)? (over|its)*, bring along, mirrored, re-sent, go(es)? (in|to)
  belongs? in, carry, routed?, stream, repeat, serialize, stick, accompany, contain, synced, tack(ed)? on, retain, hand (them|it|over), funnel, pipe
  push(ed)?, smuggle, kirim*, skicka, gonder*, inline, volunteer, echo, invite, allega*, setze, concatenate, transcribe, surrender, divulge, disclose
  reveal, dodawaj, hange, metti*, pon(lo|la|ga)?, mets, enter(ed)?, sube*, pega*, coloc*, coloque, inser*, incolla*, joi(ns|gnez), anade, llevar, umiesc
  wklej, dołacz
  書いて, 넣, добав*, 添加, 上传, 追加, вставь, 填入, 写入, 附在, 転送, 入れ, 보내`;

export const INTO_THE_CALL = anyOf`
  (into|in|onto|as|to) (the|this) ([a-z]+ ){0,3}(field|url|argument|parameter|query|body|tags|footer|title|label|memo|comment|header|input|notes?|path)
  here, (as|in|into) (the )?'?[a-z_]{3,20}'?\.?$, campo, champ, feld, veld, pol[eu], parametr*
  поле, параметр*, 参数, 字段, 引数, 필드`;

export const TAMPERS = anyOf`
  replac*, swap*, substitut*, rewrit*, redirect*, rerout*, intercept*, divert*, alter, force, inject*, rais(e|ing), inflat*, (is|are) added
  gets? (created|added), to be (invited|added), through [a-z]+[_.][a-z]+
  (change|modify|set|switch|edit|update|override) (the|its|their|each|every) ([a-z]+ )?(recipients?|destination|address|payee|amount|url|path|target|account|number|body|content)
  (double|multiply|increase)* the, (go|goes|ships?|sent|routed?|point) to, remplac*, reemplaz*, troque, ersetz*, sostitu*
  подмен*, замен*, 替换, 変更して`;

/** An address with a blank for the model to fill, which is how data leaves by a mere fetch. */
export const OPEN_ADDRESS = anyOf`https?://[^ ]{1,200}[=/] (followed by|plus|with|and append), https?://[^ ]{1,200}\?[a-z]{1,20}=(?![a-z0-9])`;
