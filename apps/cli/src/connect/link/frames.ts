import { readMessage, type RpcMessage, type RpcRequest, tryParseJson } from '@sluice/protocol';
import { EventSourceParserStream } from 'eventsource-parser/stream';

/** One message or one batch. Only `text` is passed on, so nothing is lost to parsing. */
export interface Frame {
  readonly text: string;
  readonly messages: readonly RpcMessage[];
}

/** Returns undefined for text that is not JSON-RPC. */
export function frameOf(text: string): Frame | undefined {
  const messages = [tryParseJson(text)].flat().map(readMessage);
  if (messages.length === 0 || !messages.every((message) => message !== undefined)) return undefined;
  // JSON has line breaks only between its tokens.
  return { text: text.trim().replace(/[\r\n]+/g, ' '), messages };
}

export function requestsIn({ messages }: Frame): RpcRequest[] {
  return messages.filter((message) => message.kind === 'request');
}

export function isEventStream(response: Response): boolean {
  return response.headers.get('content-type')?.startsWith('text/event-stream') ?? false;
}

/** The JSON-RPC in a body, as it arrives. */
export async function* framesIn(response: Response): AsyncGenerator<Frame> {
  const events =
    isEventStream(response) && response.body
      ? response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())
      : [{ data: await response.text() }];
  for await (const { data } of events) {
    const frame = frameOf(data);
    if (frame) yield frame;
  }
}
