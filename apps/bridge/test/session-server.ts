import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { UrlTarget } from '@sluice/mcp-client';
import { EVENT_STREAM_HEADERS, eventFrame } from '@sluice/protocol';
import { onTestFinished } from 'vitest';

interface Message {
  readonly id?: number;
  readonly method: string;
  readonly params?: { name?: string; _meta?: { progressToken?: number } };
}

export async function serve(listener: RequestListener, headers: Record<string, string> = {}): Promise<UrlTarget> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { kind: 'url', url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, headers };
}

const frame = (message: object) => eventFrame(JSON.stringify({ jsonrpc: '2.0', ...message }));
const CHANGED = frame({ method: 'notifications/tools/list_changed' });

/** A 2025 Streamable HTTP server that a test can make forget, drop and announce. */
export async function sessionServer({ issuesIds = true, offersStream = true, unknownStatus = 404 } = {}) {
  const sessions = new Set<string>();
  const streams = new Set<ServerResponse>();
  const taken: Message[] = [];
  const count = (method: string) => taken.filter((message) => message.method === method).length;

  function take(message: Message, incoming: IncomingMessage, response: ServerResponse): void {
    const { id, method, params } = message;
    taken.push(message);
    if (id === undefined) return void response.writeHead(202).end();
    if (params?.name === 'drop') return void response.destroy();
    if (method === 'initialize' && issuesIds) {
      sessions.add(`s${count(method)}`);
      response.setHeader('mcp-session-id', `s${count(method)}`);
    }
    response.writeHead(200, EVENT_STREAM_HEADERS);
    if (params?.name === 'announce') response.write(CHANGED);
    if (params?.name === 'hold') {
      return void response.write(frame({ method: 'notifications/progress', params: { ...params._meta, progress: 1 } }));
    }
    const result = {
      protocolVersion: '2025-06-18',
      session: incoming.headers['mcp-session-id'],
      sent: incoming.headers,
    };
    return void response.end(frame({ id, result }));
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const message = incoming.method === 'POST' ? ((await json(incoming)) as Message) : undefined;
    const session = String(incoming.headers['mcp-session-id']);
    if (issuesIds && message?.method !== 'initialize' && !sessions.has(session)) {
      const error = { code: -32000, message: 'Bad Request: No valid session ID provided' };
      response.writeHead(unknownStatus).end(unknownStatus === 404 ? '' : JSON.stringify({ jsonrpc: '2.0', error }));
    } else if (message) {
      take(message, incoming, response);
    } else if (incoming.method === 'DELETE') {
      sessions.delete(session);
      response.end();
    } else if (offersStream) {
      streams.add(response.on('close', () => streams.delete(response)));
      response.writeHead(200, EVENT_STREAM_HEADERS).flushHeaders();
    } else {
      response.writeHead(405).end();
    }
  }

  return {
    target: await serve((incoming, response) => void handle(incoming, response), { Authorization: 'Bearer stored' }),
    sessions,
    streams,
    count,
    announce: () => streams.forEach((stream) => stream.write(CHANGED)),
    dropStreams: () => streams.forEach((stream) => streams.delete(stream.end())),
  };
}
