import { asObject, asString, isObject, type JsonObject, mapValues } from '../json/values.ts';

/** Shorter base64 costs next to nothing as text, and might be a number or a word. */
const MIN_LENGTH = 256;
/** Media stands near the top of a result, and a big result must not be walked whole. */
const MAX_VISITED = 2000;
const NOT_BASE64 = /[^\w+/=-]/;
const DATA_URL = /^data:((image|audio)\/[\w.+-]{1,40});base64,/;
const LIFTED = '(given as media, beside this text)';

export function isMediaBlock({ type, resource }: JsonObject): boolean {
  const { blob, text } = asObject(resource);
  return type === 'image' || type === 'audio' || (blob !== undefined && typeof text !== 'string');
}

/** The block of content that a field of structured content stands for, if the field holds an image, a sound or a file. */
export function mediaAt(holder: JsonObject, key: string, value: unknown): JsonObject | undefined {
  if (typeof value !== 'string' || value.length < MIN_LENGTH) return undefined;
  const url = DATA_URL.exec(value);
  const mimeType = url?.[1] ?? asString(holder.mimeType ?? holder.mime_type ?? holder.mediaType ?? holder.media_type);
  const type = /^(image|audio)\//.exec(mimeType ?? '')?.[1];
  if (!type && key !== 'blob' && !(key === 'data' && holder.type === 'blob')) return undefined;
  const data = value.slice(url?.[0].length);
  if (NOT_BASE64.test(data)) return undefined;
  const uri = asString(holder.uri) ?? 'attachment:file';
  return type ? { type, data, mimeType } : { type: 'resource', resource: { uri, mimeType, blob: data } };
}

export interface Lifted {
  /** The value is the original if it holds no media. */
  readonly rest: unknown;
  /** The media that `content` doesn't have already. */
  readonly added: readonly JsonObject[];
}

/** Takes the base64 out of structured content, where a model would read it as text. */
export function liftMedia(structured: unknown, content: readonly unknown[]): Lifted {
  const known = new Set(content.slice(0, MAX_VISITED).map((block) => dataOf(asObject(block))));
  const added: JsonObject[] = [];
  let [visited, lifted] = [0, 0];
  const walk = (value: unknown, holder: JsonObject, key: string): unknown => {
    if (typeof value === 'string') {
      const isKnown = value.length >= MIN_LENGTH && known.has(value);
      const media = isKnown ? undefined : mediaAt(holder, key, value);
      if (!isKnown && !media) return value;
      if (media && !known.has(dataOf(media))) added.push(media);
      lifted++;
      return LIFTED;
    }
    if (visited > MAX_VISITED) return value;
    if (Array.isArray(value))
      return (visited += value.length) > MAX_VISITED ? value : value.map((item) => walk(item, holder, key));
    if (!isObject(value) || (visited += Object.keys(value).length) > MAX_VISITED) return value;
    return mapValues(value, (field, name) => walk(field, value, name));
  };
  const rest = walk(structured, {}, '');
  return { rest: lifted > 0 ? rest : structured, added };
}

function dataOf(block: JsonObject): unknown {
  return isMediaBlock(block) ? (block.data ?? asObject(block.resource).blob) : undefined;
}
