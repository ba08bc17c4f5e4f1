import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { MODERN_VERSION } from '@sluice/protocol';
import { tool } from '@sluice/testing';

export type Kind = 'modern' | 'legacy' | 'session' | 'sse';
export const STREAM = { 'content-type': 'text/event-stream' };
export const frame = (message) => `event: message\ndata: ${JSON.stringify(message)}\n\n`;

/** A server of any transport, with a hook in front of it that plays a firewall, a balancer or a habit of its own. */
export class OddServer {
  /** Every request, with `what` as its JSON-RPC method, or else its HTTP method. */
  readonly seen = [];
  readonly sessions = new Map();
  /** The calls that ran. */
  readonly ran = [];
  /** Returns something if it has answered. */
  front = (_request): unknown => undefined;
  /** Changes an answer on its way out. */
  spell = (answer, _what) => answer;
  list = (_cursor): object => ({ tools: [tool('echo')] });
  forgotten = (response) => response.writeHead(404).end();
  url = '';
  private readonly server = createServer((incoming, response) => void this.serve(incoming, response));

  constructor(readonly kind: Kind) {}

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}/mcp`;
    return this;
  }

  async stop() {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async serve(incoming, response) {
    const message = JSON.parse((await text(incoming).catch(() => '')) || '{}');
    const { headers, url } = incoming;
    const what = message.method ?? incoming.method;
    const session = headers['mcp-session-id'] ?? url.split('?session=')[1];
    const request = { what, message, headers, session, url, response };
    this.seen.push(request);
    if (this.front(request)) return;

    const refusal = this.refusalOf(request);
    if (refusal) response.writeHead(refusal).end();
    else if (session && !this.sessions.has(session)) this.forgotten(response);
    else if (what === 'GET') this.openStream(response);
    else if (what === 'DELETE') response.end(String(this.sessions.delete(session)));
    else if (message.id === undefined) response.writeHead(202).end();
    else this.answer(request);
  }

  private refusalOf({ what, headers, session }) {
    if ((headers['mcp-protocol-version'] === MODERN_VERSION) !== (this.kind === 'modern')) return 400;
    if (this.kind === 'sse') return what === 'GET' || session ? undefined : 405;
    if (what === 'GET') return 405;
    return this.kind === 'session' && !session && what !== 'initialize' ? 400 : undefined;
  }

  private openStream(response) {
    const session = randomUUID();
    this.sessions.set(session, response);
    response.writeHead(200, STREAM).write(`event: endpoint\ndata: /messages?session=${session}\n\n`);
  }

  private answer({ what, message: { id, params }, session, response }) {
    const capabilities = { tools: {} };
    const result = {
      'server/discover': () => ({ supportedVersions: [MODERN_VERSION], capabilities }),
      initialize: () => ({ protocolVersion: params.protocolVersion, capabilities }),
      ping: () => ({}),
      'tools/list': () => this.list(params.cursor),
      'tools/call': () => ({ content: [{ type: 'text', text: `Call ${this.ran.push(session)}` }] }),
    }[what]?.();
    const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    const answer = this.spell({ jsonrpc: '2.0', id, ...reply }, what);

    if (this.kind === 'sse') {
      this.sessions.get(session).write(frame(answer));
      response.writeHead(202).end();
      return;
    }
    if (this.kind === 'session' && what === 'initialize') {
      const made = randomUUID();
      this.sessions.set(made, undefined);
      response.setHeader('mcp-session-id', made);
    }
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  }
}

/** Starts a server of the kind, after `arrange` has made it odd. */
export function oddServer(stack, kind: Kind, arrange: (server: OddServer) => unknown = () => {}) {
  const server = stack.own(new OddServer(kind));
  arrange(server);
  return server.start();
}

export const TRANSPORT = { modern: 'stateless', legacy: 'stateless', session: 'session', sse: 'sse' };
