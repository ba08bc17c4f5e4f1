import { JsonTooDeep, parseJson, readMessage, type RpcMessage } from '@sluice/protocol';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { mendMessage } from './mend-message.ts';
import type { ResponseHeaders } from './transfer.ts';

/** The JSON-RPC messages in a body, an event or a line. Anything else, such as a stray log line, holds none. */
export function readMessages(text: string): RpcMessage[] {
  try {
    const value = parseJson(text.trimStart());
    return (Array.isArray(value) ? value : [value]).flatMap((each) => readMessage(mendMessage(each)) ?? []);
  } catch (error) {
    if (error instanceof JsonTooDeep) throw new UpstreamFailure('too-large', error.message, true);
    return [];
  }
}

export function isEventStream(headers: ResponseHeaders): boolean {
  return /^\s*text\/event-stream/i.test(String(headers['content-type']));
}

/** A 3xx or 4xx turns a request away. After a 5xx, which may come from a proxy in front, nobody knows whether it ran. */
export function failureOfStatus(status: number, body = '', headers?: ResponseHeaders): UpstreamFailure {
  const quoted = body.replace(/\s+/g, ' ').trim().slice(0, 2000);
  const message = `The server answered HTTP ${status}${quoted ? `: ${quoted}` : '.'}`;
  if (status === 401 || status === 403)
    return new UpstreamFailure('unauthorized', message, false, status, headers?.['www-authenticate']?.toString());
  return new UpstreamFailure('rejected', message, status >= 500, status);
}
