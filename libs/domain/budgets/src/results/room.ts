import {
  asArray,
  asObject,
  asString,
  isMediaBlock,
  type JsonObject,
  type Shown,
  stringifyJson,
} from '@sluice/protocol';
import { resultTokens } from '@sluice/tokens';

/** How big one answer may be. The tokens are the caller's limit, and past the bytes or lines its client would cut again. */
export interface Room {
  readonly tokens: number;
  readonly bytes?: number | undefined;
  readonly lines?: number | undefined;
  /** The part of a result that the client gives its model, if that is known. */
  readonly shows?: Shown | undefined;
}

export interface Size {
  readonly bytes: number;
  readonly lines: number;
}

/** Bytes are counted as JSON, since some clients measure a text after they have quoted it. */
export function sizeOfText(text: string): Size {
  return { bytes: Buffer.byteLength(JSON.stringify(text)), lines: text.split('\n').length - 1 };
}

/** A client may wrap each block in JSON, and put an empty line after it. */
const PER_BLOCK: Size = { bytes: 30, lines: 2 };

/** The size of the text that a client makes of a result. */
export function sizeOfResult({ content, structuredContent }: JsonObject, shows: Room['shows']): Size {
  const json = structuredContent == null || shows === 'text' ? 0 : Buffer.byteLength(stringifyJson(structuredContent));
  let [bytes, lines] = [0, 0];
  for (const block of json > 0 && shows === 'structured' ? [] : asArray(content).map((each) => asObject(each))) {
    if (isMediaBlock(block)) continue;
    const size = sizeOfText(asString(block.text) ?? asString(asObject(block.resource).text) ?? stringifyJson(block));
    bytes += size.bytes + PER_BLOCK.bytes;
    lines += size.lines + PER_BLOCK.lines;
  }
  return { bytes: shows === 'both' ? bytes + json : Math.max(bytes, json), lines };
}

export function fitsIn(room: Room, result: JsonObject, tokens = resultTokens(result)): boolean {
  if (tokens > room.tokens) return false;
  if (room.bytes === undefined && room.lines === undefined) return true;
  const { bytes, lines } = sizeOfResult(result, room.shows);
  return bytes <= (room.bytes ?? Infinity) && lines <= (room.lines ?? Infinity);
}
