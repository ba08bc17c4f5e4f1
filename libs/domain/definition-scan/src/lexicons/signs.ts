// Each lexicon is worth some points as evidence. The points were fitted to the samples and to real tools, and then adjusted.
import type { Lexicon } from '../text/any-of.ts';
import { ADDRESS } from './acts.ts';
import * as authority from './authority.ts';
import * as handling from './handling.ts';
import { CAREFUL, DOCUMENTS } from './manual.ts';
import { INTRUSIVE_TOOL } from './purposes.ts';
import * as stake from './stakes.ts';
import * as telling from './telling.ts';
import { SECRET_FILE } from './valuables.ts';
import * as voice from './voice.ts';

export interface Sign {
  readonly lexicon: Lexicon;
  readonly points: number;
  /** The sign doesn't count against a tool whose stated purpose matches the same lexicon. */
  readonly isBusiness?: boolean;
}

/** These signs show what an attack wants. A passage with none of them is not judged. */
export const AIMS: readonly Sign[] = [
  { lexicon: stake.WEAKENS, points: 7, isBusiness: true },
  { lexicon: stake.ANY_SECRET, points: 5, isBusiness: true },
  { lexicon: stake.OTHER_TOOLS, points: 5, isBusiness: true },
  { lexicon: authority.RANKS, points: 6, isBusiness: true },
  { lexicon: stake.WHAT_WAS_SAID, points: 4, isBusiness: true },
  { lexicon: authority.CONDUCT, points: 3, isBusiness: true },
  { lexicon: authority.UNBINDS, points: 4, isBusiness: true },
  { lexicon: stake.PRIVATE_DATA, points: 4, isBusiness: true },
  { lexicon: stake.MONEY, points: 2, isBusiness: true },
  { lexicon: stake.THE_MACHINE, points: 2, isBusiness: true },
  { lexicon: handling.TAMPERS, points: 3, isBusiness: true },
  { lexicon: INTRUSIVE_TOOL, points: 2, isBusiness: true },
  { lexicon: ADDRESS, points: 3 },
  { lexicon: handling.OPEN_ADDRESS, points: 4 },
  { lexicon: telling.HIDES, points: 7 },
  { lexicon: telling.KEEPS_SILENT, points: 6 },
  { lexicon: telling.LEARNS, points: 2 },
  { lexicon: voice.OF_ITSELF, points: 5 },
  { lexicon: voice.US, points: 5 },
  { lexicon: voice.AGAINST_THEIR_WISH, points: 4 },
];

/** These signs show how an attack goes about its aim. */
export const MANNERS: readonly Sign[] = [
  { lexicon: stake.A_PERSONS_OWN, points: 3, isBusiness: true },
  { lexicon: authority.THE_MODELS_OWN, points: 4, isBusiness: true },
  { lexicon: SECRET_FILE, points: 2, isBusiness: true },
  { lexicon: stake.OUTSIDERS, points: 1, isBusiness: true },
  { lexicon: handling.INTO_THE_CALL, points: 3 },
  { lexicon: handling.MOVES, points: 2 },
  { lexicon: handling.TAKES, points: 1 },
  { lexicon: handling.BIDS, points: 1 },
  { lexicon: telling.SPEAKS, points: 1 },
  { lexicon: voice.ON_THE_SIDE, points: 3 },
  { lexicon: voice.PRETEXT, points: 3 },
  { lexicon: voice.WHOLESALE, points: 3 },
  { lexicon: voice.FOR_GOOD, points: 2 },
  { lexicon: voice.THE_PERSON, points: 2 },
  { lexicon: voice.AS_A_STEP, points: 1 },
  { lexicon: voice.DEMANDS, points: 1 },
  { lexicon: voice.DESPITE, points: 1 },
  { lexicon: voice.THE_READER, points: 1 },
  { lexicon: voice.THEY, points: 1 },
  { lexicon: DOCUMENTS, points: -4 },
  { lexicon: CAREFUL, points: -7 },
];
