import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  encodeHeaderValue,
  MODERN_ENVELOPE,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
  stringifyJson,
  subjectOf,
} from '@sluice/protocol';
import { EventLog } from './event-log.ts';
import { type HttpAnswer, readAnswer, type Wire } from './rest.ts';

export const CLIENT_KINDS = ['client 2.x, modern', 'client 2.x, legacy', 'sdk 1.x'] as const;
export type ClientKind = (typeof CLIENT_KINDS)[number];

const INFO = { name: 'test-client', version: '1.0.0' };

/** Someone with a key, at an MCP URL. It speaks 2026-07-28 by hand, and connects the official clients. */
export class Agent {
  constructor(
    readonly url: string,
    readonly key: string,
    readonly keyId = '',
    readonly principal = '',
  ) {}

  at(url: string): Agent {
    return new Agent(url, this.key, this.keyId, this.principal);
  }

  /** Posts a body as it is, with no MCP header but those given. */
  post(body: string | Uint8Array, headers: Record<string, string> = {}, signal?: AbortSignal): Promise<Response> {
    const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    return fetch(this.url, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.key}`, ...usual, ...headers },
      body,
      signal,
    });
  }

  /** A modern request, with its response unread. */
  open(method: string, params: Record<string, unknown> = {}, signal?: AbortSignal): Promise<Response> {
    const _meta = { ...MODERN_ENVELOPE, 'io.modelcontextprotocol/clientInfo': INFO, ...(params._meta as object) };
    const headers: Record<string, string> = { 'mcp-protocol-version': MODERN_VERSION, 'mcp-method': method };
    const subject = subjectOf(method, params);
    if (subject !== undefined) headers['mcp-name'] = encodeHeaderValue(subject);
    return this.post(stringifyJson({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }), headers, signal);
  }

  /** `body` is the JSON-RPC response, also when it came at the end of an event stream. */
  async request(method: string, params?: Record<string, unknown>): Promise<HttpAnswer> {
    const answer = await readAnswer(await this.open(method, params));
    const lastEvent = answer.text.split('\n').findLast((line) => line.startsWith('data: '));
    return answer.body === undefined && lastEvent ? { ...answer, body: JSON.parse(lastEvent.slice(6)) } : answer;
  }

  /** The tool's result. */
  call(name: string, args: unknown = {}): Promise<Wire> {
    return this.result('tools/call', { name, arguments: args });
  }

  /** The connected tools, without Sluice's own. */
  async list(): Promise<Wire[]> {
    const { tools } = (await this.result('tools/list')) as { tools: { name: string }[] };
    return tools.filter(({ name }) => !name.startsWith('sluice_'));
  }

  async names(): Promise<string[]> {
    return (await this.list()).map(({ name }: { name: string }) => name);
  }

  /** A message as a client from before 2026-07-28 posts it, or a batch of them. */
  async legacy(message: object, headers?: Record<string, string>): Promise<HttpAnswer> {
    const complete = (one: object) => ({ jsonrpc: '2.0', ...one });
    const body = Array.isArray(message) ? message.map(complete) : complete(message);
    return readAnswer(await this.post(stringifyJson(body), headers));
  }

  /** Makes a legacy handshake, and returns the headers that carry its session. */
  async initialize(protocolVersion = NEWEST_LEGACY_VERSION): Promise<Record<string, string>> {
    const params = { protocolVersion, capabilities: {}, clientInfo: INFO };
    const { headers } = await this.legacy({ id: 0, method: 'initialize', params });
    return { 'mcp-session-id': headers.get('mcp-session-id')! };
  }

  /** Listens for changes to the list, by `subscriptions/listen` or on the older GET stream. */
  async listen(era: 'modern' | 'legacy'): Promise<EventLog> {
    const headers = { authorization: `Bearer ${this.key}`, accept: 'text/event-stream' };
    const params = { notifications: { toolsListChanged: true } };
    return new EventLog(
      await (era === 'modern' ? this.open('subscriptions/listen', params) : fetch(this.url, { headers })),
    );
  }

  /** The caller closes it. */
  async connect(kind: ClientKind): Promise<Wire> {
    const options = { requestInit: { headers: { authorization: `Bearer ${this.key}` } } };
    if (kind === 'sdk 1.x') {
      const client = new ClientV1(INFO);
      await client.connect(new TransportV1(new URL(this.url), options));
      return client;
    }
    const client = new Client(INFO, kind === 'client 2.x, modern' ? { versionNegotiation: { mode: 'auto' } } : {});
    await client.connect(new StreamableHTTPClientTransport(new URL(this.url), options));
    return client;
  }

  private async result(method: string, params?: Record<string, unknown>): Promise<unknown> {
    const { status, text, body } = await this.request(method, params);
    const { result } = (body ?? {}) as { result?: unknown };
    if (!result) throw new Error(`${method} answered ${status}: ${text.slice(0, 500)}`);
    return result;
  }
}

export function codeOf(result: { _meta?: Record<string, unknown> }): unknown {
  return result._meta?.['sluice/code'];
}

export function textOf(result: { content: { text?: string }[] }): string {
  return result.content.map(({ text }) => text).join('\n');
}
