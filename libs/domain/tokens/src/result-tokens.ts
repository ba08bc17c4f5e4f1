import { asArray, asObject, asString, isMediaBlock, type JsonObject, liftMedia } from '@sluice/protocol';
import { estimateParts, type Part } from './estimate-parts.ts';
import { jsonParts } from './json-parts.ts';
import { visitSample } from './scatter.ts';

/** What a model charges for an image or a sound depends on the model, and not on its base64. */
const MEDIA_TOKENS = 1500;

/** Up to this many blocks, every one is looked at, so that a big one among small ones is not missed. */
const MAX_BLOCKS = 65_536;
/** Scattered blocks are slower to reach than neighbours, so a sample is smaller than `MAX_BLOCKS`. */
const SAMPLED_BLOCKS = 8192;

/** A client shows a model either the content or the structured content, so a result costs the larger of the two. */
export function resultTokens({ content, structuredContent }: JsonObject): number {
  const blocks = asArray(content);
  const tokens = contentTokens(blocks);
  if (structuredContent === undefined) return tokens;
  const asText = jsonTokens(structuredContent);
  if (asText <= Math.max(tokens, MEDIA_TOKENS)) return Math.max(tokens, asText);
  const { rest, added } = liftMedia(structuredContent, blocks);
  return rest === structuredContent ? asText : Math.max(tokens, jsonTokens(rest)) + added.length * MEDIA_TOKENS;
}

function jsonTokens(value: unknown): number {
  return estimateParts(jsonParts([value], 1));
}

function contentTokens(blocks: readonly unknown[]): number {
  const texts: Part[] = [];
  const others: JsonObject[] = [];
  const stride = blocks.length <= MAX_BLOCKS ? 1 : Math.ceil(blocks.length / SAMPLED_BLOCKS);
  let media = 0;
  visitSample(
    blocks.length,
    () => stride,
    (index, weight) => {
      const block = asObject(blocks[index]);
      const text = asString(block.text) ?? asString(asObject(block.resource).text);
      if (isMediaBlock(block)) media += weight;
      else if (text === undefined) others.push(block);
      else if (text) texts.push({ text, weight });
    },
  );
  return media * MEDIA_TOKENS + estimateParts(texts.concat(jsonParts(others, stride)));
}
