import {
  asArray,
  asObject,
  asString,
  encodeHeaderValue,
  encodeRequest,
  type HeaderParam,
  headerParamsOf,
  META,
  MODERN_ENVELOPE,
  paramHeaders,
  RPC_ERROR,
  type RpcRequest,
  subjectOf,
} from '@sluice/protocol';
import { answersIn } from './answers.ts';
import type { Endpoint } from './endpoint.ts';
import { type Frame, frameOf, requestsIn } from './frames.ts';
import { errorIn } from './link-failure.ts';

/** Since 2026-07-28, each request names its revision. */
export function revisionOf({ params }: RpcRequest): string | undefined {
  return asString(asObject(params._meta)[META.protocolVersion]);
}

/** Sends requests of 2026-07-28, with the headers that repeat their bodies. */
export class ModernLink {
  private readonly headerParams = new Map<string | undefined, readonly HeaderParam[]>();

  constructor(private readonly endpoint: Endpoint) {}

  async *send(frame: Frame, signal?: AbortSignal): AsyncGenerator<Frame> {
    for await (const answer of this.sendOnce(frame, signal)) {
      if (errorIn(answer)?.code !== RPC_ERROR.headerMismatch) {
        yield answer;
        continue;
      }
      // The call was not dispatched: the tool's schema has changed, or this link has never listed it.
      await this.listTools(signal);
      yield* this.sendOnce(frame, signal);
    }
  }

  private async listTools(signal: AbortSignal | undefined): Promise<void> {
    const list = frameOf(encodeRequest(0, 'tools/list', { _meta: MODERN_ENVELOPE }))!;
    for await (const answer of this.sendOnce(list, signal)) if (errorIn(answer)) return;
  }

  private async *sendOnce(frame: Frame, signal: AbortSignal | undefined): AsyncGenerator<Frame> {
    const request = requestsIn(frame)[0]!;
    const response = await this.endpoint.post(frame.text, this.headersOf(request), signal);
    for await (const answer of answersIn(response, frame, this.endpoint.url)) {
      if (request.method === 'tools/list') this.learn(answer);
      yield answer;
    }
  }

  private learn({ messages: [message] }: Frame): void {
    if (message?.kind !== 'response') return;
    for (const { name, inputSchema } of asArray(message.reply.result?.tools).map(asObject)) {
      this.headerParams.set(asString(name), headerParamsOf(asObject(inputSchema)));
    }
  }

  private headersOf(request: RpcRequest): Record<string, string> {
    const { method, params } = request;
    const subject = subjectOf(method, params);
    return {
      'mcp-protocol-version': encodeHeaderValue(revisionOf(request) ?? ''),
      'mcp-method': encodeHeaderValue(method),
      ...(subject !== undefined && { 'mcp-name': encodeHeaderValue(subject) }),
      ...(method === 'tools/call' && paramHeaders(this.headerParams.get(subject) ?? [], asObject(params.arguments))),
    };
  }
}
