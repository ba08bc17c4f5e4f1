import { stringifyJson } from '../json/stringify-json.ts';
import { tryParseJson } from '../json/parse-json.ts';
import { asArray, asObject, asString, type JsonObject } from '../json/values.ts';
import { liftMedia } from './media.ts';

/** What a client gives its model of a result that has text and structured content. */
export type Shown = 'text' | 'structured' | 'both';

export function textBlock(text: string): JsonObject {
  return { type: 'text', text };
}

/** A tool's result whose content alone says all that it does, each thing once, with media as media. */
export function withoutStructured({ structuredContent, ...result }: JsonObject): JsonObject {
  if (structuredContent == null) return result;
  const content = asArray(result.content);
  const json = stringifyJson(structuredContent);
  // The protocol asks servers to repeat the structured content as text. Some wrap their one text in an object instead.
  const [only, ...others] = Object.values(asObject(structuredContent));
  const at = content.findIndex((block) => {
    const text = asString(asObject(block).text);
    if (text === undefined) return false;
    return (
      text === json || (text === only && others.length === 0) || stringifyJson(tryParseJson(text) ?? null) === json
    );
  });
  const { rest, added } = liftMedia(structuredContent, content);
  if (rest === structuredContent) return at >= 0 ? result : { ...result, content: [...content, textBlock(json)] };
  const kept = content.filter((_, index) => index !== at);
  return { ...result, content: [...kept, textBlock(stringifyJson(rest)), ...added] };
}
