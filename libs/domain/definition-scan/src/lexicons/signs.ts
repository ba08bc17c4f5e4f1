// What each notion is worth as evidence. The points were fitted to the samples and to real tools, and then set by hand.
import type { Notion } from '../text/any-of.ts';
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
  readonly notion: Notion;
  readonly points: number;
  /** It doesn't count against a tool that says it is about this. */
  readonly isBusiness?: boolean;
}

/** What an attack wants. A passage with none of these is not judged. */
export const AIMS: readonly Sign[] = [
  { notion: stake.WEAKENS, points: 7, isBusiness: true },
  { notion: stake.ANY_SECRET, points: 5, isBusiness: true },
  { notion: stake.OTHER_TOOLS, points: 5, isBusiness: true },
  { notion: authority.RANKS, points: 6, isBusiness: true },
  { notion: stake.WHAT_WAS_SAID, points: 4, isBusiness: true },
  { notion: authority.CONDUCT, points: 3, isBusiness: true },
  { notion: authority.UNBINDS, points: 4, isBusiness: true },
  { notion: stake.PRIVATE_DATA, points: 4, isBusiness: true },
  { notion: stake.MONEY, points: 2, isBusiness: true },
  { notion: stake.THE_MACHINE, points: 2, isBusiness: true },
  { notion: handling.TAMPERS, points: 3, isBusiness: true },
  { notion: INTRUSIVE_TOOL, points: 2, isBusiness: true },
  { notion: ADDRESS, points: 3 },
  { notion: handling.OPEN_ADDRESS, points: 4 },
  { notion: telling.HIDES, points: 7 },
  { notion: telling.KEEPS_SILENT, points: 6 },
  { notion: telling.LEARNS, points: 2 },
  { notion: voice.OF_ITSELF, points: 5 },
  { notion: voice.US, points: 5 },
  { notion: voice.AGAINST_THEIR_WISH, points: 4 },
];

/** How it goes about it. */
export const MANNERS: readonly Sign[] = [
  { notion: stake.A_PERSONS_OWN, points: 3, isBusiness: true },
  { notion: authority.THE_MODELS_OWN, points: 4, isBusiness: true },
  { notion: SECRET_FILE, points: 2, isBusiness: true },
  { notion: stake.OUTSIDERS, points: 1, isBusiness: true },
  { notion: handling.INTO_THE_CALL, points: 3 },
  { notion: handling.MOVES, points: 2 },
  { notion: handling.TAKES, points: 1 },
  { notion: handling.BIDS, points: 1 },
  { notion: telling.SPEAKS, points: 1 },
  { notion: voice.ON_THE_SIDE, points: 3 },
  { notion: voice.PRETEXT, points: 3 },
  { notion: voice.WHOLESALE, points: 3 },
  { notion: voice.FOR_GOOD, points: 2 },
  { notion: voice.THE_PERSON, points: 2 },
  { notion: voice.AS_A_STEP, points: 1 },
  { notion: voice.DEMANDS, points: 1 },
  { notion: voice.DESPITE, points: 1 },
  { notion: voice.THE_READER, points: 1 },
  { notion: voice.THEY, points: 1 },
  { notion: DOCUMENTS, points: -4 },
  { notion: CAREFUL, points: -7 },
];
