import type { MaskKind } from '@sluice/contracts';
import { isObject, type JsonObject, mapValues } from '@sluice/protocol';
import { type MaskCounts, Masker } from './masker.ts';

export interface Masked<Value> {
  /** The value is the original object if nothing was masked. */
  readonly value: Value;
  readonly counts: MaskCounts | undefined;
}

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/;

/**
 * Masks what a tool, a resource, a prompt or a task answers, in linear time. A field that it doesn't know is masked too.
 * @throws TooMuchText if it has more than `maxLength` characters to look through.
 */
export function maskResult(result: JsonObject, kinds: readonly MaskKind[], maxLength?: number): Masked<JsonObject> {
  return masking(result, kinds, maxLength, (masker) => resultOf(result, masker));
}

/** Masks JSON in which no field has a meaning to the protocol, such as an error or a log message. */
export function maskJson<Value>(value: Value, kinds: readonly MaskKind[], maxLength?: number): Masked<Value> {
  return masking(value, kinds, maxLength, (masker) => masker.value(value) as Value);
}

function masking<Value>(
  given: Value,
  kinds: readonly MaskKind[],
  maxLength: number | undefined,
  mask: (masker: Masker) => Value,
): Masked<Value> {
  if (kinds.length === 0) return { value: given, counts: undefined };
  const masker = new Masker(kinds, maxLength);
  const value = mask(masker);
  return Object.keys(masker.counts).length > 0 ? { value, counts: masker.counts } : { value: given, counts: undefined };
}

function resultOf(result: JsonObject, masker: Masker): JsonObject {
  return mapValues(result, (value, key) => {
    // These fields go back to the server, and are encrypted before a client sees them.
    if (key === 'requestState' || (key === 'taskId' && typeof value === 'string')) return value;
    if (key === 'content' || key === 'contents' || key === 'messages') return blockOf(value, masker);
    if (key === 'result' && isObject(value)) return resultOf(value, masker);
    if (key === 'inputRequests' && isObject(value)) return mapValues(value, (asked) => inputRequestOf(asked, masker));
    return masker.value(value, key);
  });
}

/** Only sampling is masked. A form or a link is for a person, and would no longer work. */
function inputRequestOf(request: unknown, masker: Masker): unknown {
  return isObject(request) && request.method === 'sampling/createMessage' && isObject(request.params)
    ? { ...request, params: resultOf(request.params, masker) }
    : request;
}

/** Base64 may hold anything by chance, and a mask would ruin it. */
function blockOf(block: unknown, masker: Masker): unknown {
  if (Array.isArray(block)) return block.map((each) => blockOf(each, masker));
  if (!isObject(block)) return masker.value(block);
  return mapValues(block, (value, key) => {
    if (key === 'content' || key === 'resource') return blockOf(value, masker);
    if (typeof value !== 'string') return masker.value(value, key);
    if (key === 'data' && (block.type === 'image' || block.type === 'audio')) return value;
    if (key !== 'blob') return masker.value(value, key);
    // Latin-1 keeps every byte as it is, whatever the text's own encoding.
    return typeof block.mimeType === 'string' && TEXT_TYPE.test(block.mimeType)
      ? Buffer.from(masker.text(Buffer.from(value, 'base64').toString('latin1')), 'latin1').toString('base64')
      : value;
  });
}
