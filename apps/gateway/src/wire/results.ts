import { asObject, extend, isObject, type JsonObject, META, SLUICE_INFO } from '@sluice/protocol';
import type { Peer } from './peer.ts';

const SERVER_META = { [META.serverInfo]: SLUICE_INFO };

/** The revision that brought each kind of content. */
const CONTENT_SINCE = new Map([
  ['audio', '2025-03-26'],
  ['resource_link', '2025-06-18'],
]);

/** Any result, in the envelope of the client's era. */
export function resultFor(peer: Peer, result: JsonObject): JsonObject {
  if (!peer.modern) return extend(result, { resultType: undefined });
  return extend(result, { resultType: 'complete', _meta: extend(asObject(result._meta), SERVER_META) });
}

/** A tool's result, changed only where the client's revision would reject it. */
export function toolResultFor(peer: Peer, result: JsonObject): JsonObject {
  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  if (peer.modern) return content === result.content ? result : { ...result, content };

  const structured = result.structuredContent ?? undefined;
  return extend(result, {
    content: content.map((block) => (peer.version < since(block) ? asText(asObject(block)) : block)),
    structuredContent: structured === undefined || isObject(structured) ? structured : { result: structured },
  });
}

function since(block: unknown): string {
  return CONTENT_SINCE.get(String(asObject(block).type)) ?? '';
}

function asText(block: JsonObject): JsonObject {
  const text =
    block.type === 'audio' ? "[Audio that this client's protocol revision can't carry]" : JSON.stringify(block);
  return { type: 'text', text };
}
