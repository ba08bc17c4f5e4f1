import {
  asObject,
  asString,
  EncodedJson,
  encodeJson,
  extend,
  forwardableMeta,
  isKnownContent,
  isObject,
  type JsonObject,
  META,
  notificationOf,
  type Reply,
  RPC_ERROR,
  SLUICE_INFO,
} from '@sluice/protocol';
import { maskJson } from '@sluice/redaction';
import type { Caller } from '../model/caller.ts';
import { habitsOf } from '../model/client-habits.ts';
import type { Audience } from '../model/presentation.ts';

type Client = Audience['client'];

const SERVER_META = { [META.serverInfo]: SLUICE_INFO };

/** The revision that brought each kind of content. */
const CONTENT_SINCE = new Map([
  ['audio', '2025-03-26'],
  ['resource_link', '2025-06-18'],
]);

/** Any result, in the envelope of the client's era. */
export function resultFor(client: Client, result: JsonObject): JsonObject {
  if (!client.modern) return extend(result, { resultType: undefined });
  return extend(result, {
    resultType: result.resultType ?? 'complete',
    _meta: extend(asObject(result._meta), SERVER_META),
  });
}

/** False for a question, or a task. */
export function isComplete({ resultType = 'complete' }: JsonObject): boolean {
  return resultType === 'complete';
}

/** Whether another thread has fitted a tool's result to its client, and encoded it. Nothing can be added to its content. */
export function isEncoded({ content, structuredContent }: JsonObject): boolean {
  return content instanceof EncodedJson || structuredContent instanceof EncodedJson;
}

/** A tool's result, changed only where the client's revision would reject it. */
export function toolResultFor(client: Client, result: JsonObject): JsonObject {
  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  if (client.modern)
    return content === result.content && content.every((block) => takes(client, block))
      ? result
      : { ...result, content: content.map((block) => blockFor(client, block)) };

  const structured = result.structuredContent ?? undefined;
  return extend(result, {
    content: content.map((block) => blockFor(client, block)),
    structuredContent: structured === undefined || isObject(structured) ? structured : { result: structured },
  });
}

/** Only a client of the newest revision may know a kind of content that Sluice doesn't, and none of the known agents does. */
function takes(client: Client, block: unknown): boolean {
  const { type } = asObject(block);
  if (!isKnownContent(type)) return client.modern && habitsOf(client).shows === undefined;
  return client.version >= (CONTENT_SINCE.get(type as string) ?? '');
}

function asText(block: JsonObject): JsonObject {
  const text =
    block.type === 'audio' ? "[Audio that this client's protocol revision can't carry]" : JSON.stringify(block);
  return { type: 'text', text };
}

export function blockFor(client: Client, block: unknown): unknown {
  return takes(client, block) ? block : asText(asObject(block));
}

export function invalidParams(message: string): Reply {
  return { error: { code: RPC_ERROR.invalidParams, message } };
}

export const UNKNOWN_CURSOR = invalidParams('Unknown cursor. The list has one page.');

/** Lists follow a change within two seconds, also for a client that caches them and listens to nothing. */
const LIST_TTL_MS = 1000;

export function listReply(client: Client, list: JsonObject): Reply {
  return { result: client.modern ? { ...list, ttlMs: LIST_TTL_MS, cacheScope: 'private' } : list };
}

/** A server's log message. Its logger gets the server's name, unless the endpoint has no prefixes. */
export function relayedLog(params: JsonObject, server: string, { view, snapshot }: Caller): string | EncodedJson {
  const logger =
    view.endpoint?.spec.prefix === false ? params.logger : [server, asString(params.logger)].filter(Boolean).join('/');
  const _meta = params._meta === undefined ? undefined : forwardableMeta(params._meta);
  const { value: shown } = maskJson({ ...params, logger, _meta }, snapshot.settings.maskInResults);
  return encodeJson(notificationOf('notifications/message', shown));
}
