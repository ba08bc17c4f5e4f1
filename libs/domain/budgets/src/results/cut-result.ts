import {
  asArray,
  asObject,
  asString,
  isMediaBlock,
  type JsonObject,
  stringifyJson,
  textBlock,
  withoutStructured,
} from '@sluice/protocol';
import { estimateTokens, resultTokens } from '@sluice/tokens';
import { fitAnswer } from './fit-answer.ts';
import type { Room } from './room.ts';

/** A result, split into the text that can be paged and the media that can't. */
export interface SplitResult {
  readonly text: string;
  readonly media: readonly JsonObject[];
}

export interface Cut {
  readonly room: Room;
  /** The handle is undefined if the text could not be stored. */
  readonly handle: string | undefined;
  /** The model gets these notices however little of the result fits. */
  readonly notices: readonly string[];
}

export function splitResult(result: JsonObject): SplitResult {
  const blocks = asArray(withoutStructured(result).content).map((block) => asObject(block));
  const written = blocks.filter((block) => !isMediaBlock(block));
  const text = written.map((block) => textOfBlock(block, written.length > 1)).join('\n');
  return { text, media: blocks.filter(isMediaBlock) };
}

/** Content that fits the room: one block that says what was left out, the beginning of the text, and the media that fit. */
export async function firstPart({ text, media }: SplitResult, { room, handle, notices }: Cut): Promise<JsonObject[]> {
  const contentOf = (part: string, kept: readonly JsonObject[]): JsonObject[] => {
    const shown =
      part.length < text.length
        ? `The call ran. Its result is too long, so this is only a part: the first ${part.length} of ${text.length} characters.${restNotice(handle, part.length)}`
        : 'The call ran, and this is all of its text.';
    const notice = [`[${shown}${mediaNotice(media.length - kept.length)}]`, ...notices].join(' ');
    return [textBlock(notice), ...(part ? [textBlock(part)] : []), ...kept];
  };
  let left =
    room.tokens - resultTokens({ content: contentOf('', []) }) - Math.min(estimateTokens(text), room.tokens / 2);
  const kept = media.filter((block) => (left -= resultTokens({ content: [block] })) >= 0);
  return contentOf(await fitAnswer(text, room, (part) => ({ content: contentOf(part, kept) })), kept);
}

function restNotice(handle: string | undefined, offset: number): string {
  return handle
    ? ` To read on, call sluice_read_result with handle "${handle}" and offset ${offset}, or with a query to search.`
    : " What was left out could not be stored. Ask for less at a time, and don't repeat a write.";
}

function mediaNotice(count: number): string {
  return count > 0 ? ` Images, sounds or files left out, which can't be read later: ${count}.` : '';
}

function textOfBlock(block: JsonObject, amongOthers: boolean): string {
  const { uri, text } = asObject(block.resource);
  if (typeof text === 'string') return amongOthers ? `${String(uri)}\n${text}` : text;
  return asString(block.text) ?? stringifyJson(block);
}
