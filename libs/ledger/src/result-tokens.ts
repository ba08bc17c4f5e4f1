import { asObject, asString, type JsonObject, stringifyJson } from '@sluice/protocol';
import { estimateTokens } from './count-tokens.ts';

/** What a model charges for an image or a sound depends on the model, and not on its base64. */
const MEDIA_TOKENS = 1500;

/** A client shows a model either the content or the structured content, so a result costs the larger of the two. */
export function resultTokens({ content, structuredContent }: JsonObject): number {
  let tokens = 0;
  if (Array.isArray(content)) for (const block of content) tokens += blockTokens(asObject(block));
  return structuredContent === undefined ? tokens : Math.max(tokens, estimateTokens(stringifyJson(structuredContent)));
}

function blockTokens(block: JsonObject): number {
  const resource = asObject(block.resource);
  if (block.type === 'image' || block.type === 'audio' || resource.blob !== undefined) return MEDIA_TOKENS;
  return estimateTokens(asString(block.text) ?? asString(resource.text) ?? stringifyJson(block));
}
