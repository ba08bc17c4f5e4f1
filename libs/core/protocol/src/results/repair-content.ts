import { stringifyJson } from '../json/stringify-json.ts';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../json/values.ts';
import { textBlock } from './content.ts';

// The official clients throw a whole answer away over one field of the wrong type, such as the nulls that many servers write
// for fields that they lack. Each function here returns what it was given if that needs no repair.

type Checks = Readonly<Record<string, (value: unknown) => boolean>>;

const isString = (value: unknown) => typeof value === 'string';
const OPTIONAL: Checks = {
  _meta: isObject,
  annotations: isObject,
  mimeType: isString,
  title: isString,
  description: isString,
  size: (value) => asNumber(value) !== undefined,
  icons: (value) =>
    Array.isArray(value) && value.every((icon) => isString(asObject(icon).src) && !Object.values(icon).includes(null)),
};
const ANNOTATIONS: Checks = {
  audience: (value) => Array.isArray(value) && value.every((role) => role === 'user' || role === 'assistant'),
  priority: (value) => (asNumber(value) ?? -1) >= 0 && asNumber(value)! <= 1,
  lastModified: (value) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(asString(value) ?? ''),
};
const KINDS = new Set<unknown>(['text', 'image', 'audio', 'resource', 'resource_link']);
const DATA_URL = /^data:([^;,]{1,100});base64,/;
const FIRST_BYTES = { iVBOR: 'image/png', '/9j/': 'image/jpeg', R0lGOD: 'image/gif' };

export function isKnownContent(type: unknown): boolean {
  return KINDS.has(type);
}

export function repairResult(result: JsonObject): JsonObject {
  const { content, isError, structuredContent } = result;
  const given = Array.isArray(content) ? content : content == null ? [] : [content];
  const blocks = given.map(repairBlock);
  const isWhole =
    (given === content || content === undefined) && blocks.every((block, index) => block === given[index]);
  if (isWhole && structuredContent !== null && (isError === undefined || typeof isError === 'boolean')) return result;
  return {
    ...result,
    content: blocks.filter((_, index) => given[index] !== null),
    structuredContent: structuredContent ?? undefined,
    isError: isError == null ? undefined : /^(true|1)$/i.test(asText(isError)),
  };
}

/** A prompt's messages, with one block each, and only the roles that MCP has. */
export function repairMessages(messages: unknown): JsonObject[] {
  return asArray(messages).flatMap((given) => {
    const message = isObject(given) ? given : { content: given };
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    return [message.content ?? []].flat().map((block) => ({ ...message, role, content: repairBlock(block) }));
  });
}

/** One of a resource's contents, which has either a text or a blob. */
export function repairContents(given: unknown, uri: string): JsonObject {
  const item = without(isObject(given) ? given : { text: given }, {
    ...OPTIONAL,
    uri: isString,
    blob: isString,
    text: (text) => text !== null,
  });
  const named = item.uri === undefined ? { ...item, uri } : item;
  return isString(named.text) || named.blob !== undefined ? named : { ...named, text: asText(named.text) };
}

/** What can't be repaired becomes text, so that the model still gets it. */
function repairBlock(given: unknown): JsonObject {
  if (!isObject(given)) return textBlock(asText(given));
  const fitting = without(given, OPTIONAL);
  const annotations = isObject(fitting.annotations) ? without(fitting.annotations, ANNOTATIONS) : undefined;
  const block = annotations === fitting.annotations ? fitting : { ...fitting, annotations };
  const { type, text, uri, resource } = block;
  if (type === 'text' || (type == null && text !== undefined))
    return type && isString(text) ? block : { ...block, type: 'text', text: asText(text) };
  if (type === 'resource_link' && isString(uri)) return isString(block.name) ? block : { ...block, name: uri };
  if (type === 'resource' && isObject(resource) && isString(resource.uri)) {
    const contents = repairContents(resource, resource.uri);
    return contents === resource ? block : { ...block, resource: contents };
  }
  // A kind of content that Sluice doesn't know may be one that the client does.
  if (isString(type) && !isKnownContent(type)) return given;
  return ((type === 'image' || type === 'audio') && repairMedia(block)) || textBlock(stringifyJson(given));
}

function repairMedia(block: JsonObject): JsonObject | undefined {
  const given = asString(block.data);
  if (given === undefined) return undefined;
  const url = DATA_URL.exec(given);
  const data = given.slice(url?.[0].length).replace(/[-_]/g, (sign) => (sign === '-' ? '+' : '/'));
  const mimeType =
    block.mimeType ??
    asString(block.mime_type) ??
    url?.[1] ??
    Object.entries(FIRST_BYTES).find(([start]) => data.startsWith(start))?.[1];
  if (mimeType === undefined || /[^A-Za-z0-9+/=\s]/.test(data)) return undefined;
  return data === given && mimeType === block.mimeType ? block : { ...block, data, mimeType };
}

function asText(value: unknown): string {
  return value == null ? '' : (asString(value) ?? stringifyJson(value));
}

/** Drops the known fields that fail their check. */
function without(object: JsonObject, checks: Checks): JsonObject {
  const fits = ([key, value]: [string, unknown]) => !Object.hasOwn(checks, key) || checks[key]!(value);
  const entries = Object.entries(object);
  return entries.every(fits) ? object : Object.fromEntries(entries.filter(fits));
}
