import { asArray, asObject, asString, type JsonObject, stringifyJson, tryParseJson } from '@sluice/protocol';
import { estimateTokens, resultTokens } from '@sluice/tokens';
import { fitAnswer } from './fit-answer.ts';

/** A result, split into the text that can be paged and the media that can't. */
export interface SplitResult {
  readonly text: string;
  readonly media: readonly JsonObject[];
}

export interface Cut {
  readonly most: number;
  /** The handle is undefined if the text could not be stored. */
  readonly handle: string | undefined;
  /** The model gets these notices however little of the result fits. */
  readonly notices: readonly string[];
}

export function splitResult({ content, structuredContent }: JsonObject): SplitResult {
  const blocks = asArray(content).map((block) => asObject(block));
  const written = blocks.filter((block) => !isMedia(block));
  const texts = written.map((block) => textOfBlock(block, written.length > 1));
  if (structuredContent !== undefined) {
    // The protocol asks servers to repeat the structured content as text, and nobody wants to page through it twice.
    const json = stringifyJson(structuredContent);
    if (!texts.some((text) => text === json || stringifyJson(tryParseJson(text) ?? null) === json)) texts.push(json);
  }
  return { text: texts.join('\n'), media: blocks.filter(isMedia) };
}

/** Content within the limit: the beginning of the text, the media that fit, and what was left out. */
export async function firstPart({ text, media }: SplitResult, { most, handle, notices }: Cut): Promise<JsonObject[]> {
  const contentOf = (part: string, kept: readonly JsonObject[]): JsonObject[] => {
    const shown = `[The call ran. Its result is over ${most} tokens, so it is cut after ${part.length} of ${text.length} characters.`;
    const rest = part.length < text.length ? restNotice(handle, part.length) : '';
    const notice = `${shown}${mediaNotice(media.length - kept.length)}${rest}]`;
    return [...(part ? [textBlock(part)] : []), ...kept, ...[...notices, notice].map(textBlock)];
  };

  let room = most - resultTokens({ content: contentOf('', []) }) - Math.min(estimateTokens(text), most / 2);
  const kept = media.filter((block) => (room -= resultTokens({ content: [block] })) >= 0);
  return contentOf(await fitAnswer(text, most, (part) => ({ content: contentOf(part, kept) })), kept);
}

/** This text replaces a result when no part of it would fit the tool's output schema. */
export function withheldText({ text, media }: SplitResult, { most, handle, notices }: Cut): string {
  const why = `The call ran, so don't repeat it. Its result of ${text.length} characters is over ${most} tokens, and a part would break the tool's output schema.`;
  return [`${why}${mediaNotice(media.length)}${restNotice(handle, 0)}`, ...notices].join(' ');
}

function restNotice(handle: string | undefined, offset: number): string {
  return handle
    ? ` To read on, call sluice_read_result with handle "${handle}" and offset ${offset}, or with a query to search.`
    : " What was left out could not be stored. Ask for less at a time, and don't repeat a write.";
}

function mediaNotice(count: number): string {
  return count > 0 ? ` Images, sounds or files left out, which can't be read later: ${count}.` : '';
}

function isMedia({ type, resource }: JsonObject): boolean {
  const { blob, text } = asObject(resource);
  return type === 'image' || type === 'audio' || (blob !== undefined && typeof text !== 'string');
}

function textOfBlock(block: JsonObject, amongOthers: boolean): string {
  const { uri, text } = asObject(block.resource);
  if (typeof text === 'string') return amongOthers ? `${String(uri)}\n${text}` : text;
  return asString(block.text) ?? stringifyJson(block);
}

function textBlock(text: string): JsonObject {
  return { type: 'text', text };
}
