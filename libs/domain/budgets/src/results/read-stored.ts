import { LIMITS } from '@sluice/contracts';
import { type JsonObject, textBlock, withNotices } from '@sluice/protocol';
import { boundaryAt, countTokens, resultTokens } from '@sluice/tokens';
import { fitAnswer } from './fit-answer.ts';
import { fitsIn, type Room } from './room.ts';

/** A text that is read a stretch at a time. Offsets count UTF-16 code units. */
export interface StoredText {
  readonly length: number;
  slice(start: number, end: number): Promise<string>;
}

/** A page or a search of a stored result, as text for a model and as data for a program. */
export interface Reading {
  /** Says where the text stands in the whole, and how to go on. */
  readonly notice: string;
  readonly text: string;
  readonly structured: JsonObject & { readonly nextOffset: number | null };
}

interface Match {
  /** The offset is where the excerpt begins, not the match. */
  readonly offset: number;
  readonly text: string;
}

/** Few texts have more characters than this to a token, so a page needs no more to be read. */
const CHARACTERS_PER_TOKEN = 10;
/** Under a limit that the notice alone fills, paging must still come to an end. */
const MIN_PAGE = 32;
/** A search reads this many characters at a time. */
const STRETCH = 2 ** 18;
/** An excerpt has this many characters on each side of a match. Lines are no measure, since JSON often has only one. */
const CONTEXT = 200;

export async function readPage(stored: StoredText, offset: number, room: Room): Promise<Reading> {
  const { length } = stored;
  const pageOf = (text: string): Reading => {
    const end = offset + text.length;
    const nextOffset = end < length ? end : null;
    const next = nextOffset === null ? 'That is the end.' : `Next offset: ${nextOffset}.`;
    return {
      notice: `[Characters ${offset} to ${end} of ${length}. ${next}]`,
      text,
      structured: { text, offset, nextOffset, length },
    };
  };

  const longest = Math.min(Math.max(room.tokens * CHARACTERS_PER_TOKEN, MIN_PAGE), LIMITS.resultPageLength);
  const ahead = await stored.slice(offset, offset + longest + 1);
  const upTo = (end: number) => ahead.slice(0, boundaryAt(ahead, end));
  const part = await fitAnswer(upTo(longest), room, (text) => resultOf(pageOf(text)), countPlainOrQuoted);
  return pageOf(part || upTo(MIN_PAGE));
}

/** Excerpts around `query`, taken literally and in any case, from `offset` on: as many as fit the room, and at least one. */
export async function searchText(stored: StoredText, query: string, offset: number, room: Room): Promise<Reading> {
  const matches: Match[] = [];
  const context = Math.min(CONTEXT, Math.floor(room.tokens / 16));
  let tokens = resultTokens(resultOf(matchesOf([], stored.length, stored.length)));
  let nextOffset = null;
  for await (const { at, ...match } of excerpts(stored, query, offset, context)) {
    tokens += countTokens(JSON.stringify(match)) + 1;
    if (
      matches.length === LIMITS.resultMatches ||
      (matches.length > 0 && !fitsIn(room, resultOf(matchesOf([...matches, match], at, stored.length)), tokens))
    ) {
      nextOffset = at;
      break;
    }
    matches.push(match);
  }
  return matchesOf(matches, nextOffset, stored.length);
}

/** A match that lies wholly within the excerpt before it gets none of its own. */
async function* excerpts(
  stored: StoredText,
  query: string,
  offset: number,
  context: number,
): AsyncGenerator<Match & { at: number }> {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
  for (let from = offset; from < stored.length;) {
    const [base, until] = [Math.max(0, from - context), from + STRETCH];
    const text = await stored.slice(base, until + query.length + context);
    for (;;) {
      pattern.lastIndex = from - base;
      const index = pattern.exec(text)?.index;
      if (index === undefined || base + index >= until) break;
      const [start, end] = [Math.max(0, index - context), index + query.length + context];
      yield { at: base + index, offset: base + start, text: text.slice(start, end).toWellFormed() };
      from = base + index + context + 1;
    }
    from = Math.max(from, until);
  }
}

function matchesOf(matches: readonly Match[], nextOffset: number | null, length: number): Reading {
  const none = matches.length === 0 ? 'No match.' : 'No more matches.';
  const notice = nextOffset === null ? none : `For more matches, repeat the query. Next offset: ${nextOffset}.`;
  return {
    notice: `[${notice}]`,
    text: matches.map(({ offset, text }) => `[At offset ${offset}] ${text}`).join('\n\n'),
    structured: { matches, nextOffset, length },
  };
}

function resultOf({ notice, text, structured }: Reading): JsonObject {
  return withNotices({ content: [textBlock(text)], structuredContent: structured }, [notice]);
}

function countPlainOrQuoted(piece: string): number {
  return Math.max(countTokens(piece), countTokens(JSON.stringify(piece)));
}
