import { EventEmitter, on, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Wire } from '@sluice/testing';
import { anthropic } from './apis/anthropic.ts';
import type { Answer, OfferedTool, Seen, ToolCall } from './apis/api.ts';
import { chat } from './apis/chat.ts';
import { gemini } from './apis/gemini.ts';
import { responses } from './apis/responses.ts';

const APIS = [anthropic, responses, chat, gemini];

/** A request for the model's next turn, which waits until a test answers it. */
export interface Turn {
  readonly request: Wire;
  readonly tools: readonly OfferedTool[];
  readonly seen: Seen;
  answer(call?: ToolCall): void;
}

/** A model's API on loopback, in four vendors' forms. A test plays the model. */
export class ScriptedModel {
  private readonly events = new EventEmitter();
  private readonly turns = on(this.events, 'turn');
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error) => this.events.emit('error', error));
  });

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  async nextTurn(): Promise<Turn> {
    return (await this.turns.next()).value[0];
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(incoming.url!, this.url);
    const api = APIS.find(({ path }) => path.test(pathname));
    if (!api || incoming.method !== 'POST') return void response.writeHead(404).end();

    // Gemini's API asks for a stream in the URL, and the others in the body.
    const request = { stream: searchParams.get('alt') === 'sse', ...((await json(incoming)) as object) };
    const answer = (call?: ToolCall) => send(response, api.answer(request, call));
    const tools = api.tools(request);
    // A request without tools is a client's own errand, such as finding a title for the conversation.
    if (tools.length === 0) return answer();
    this.events.emit('turn', { request, tools, seen: api.seen(request), answer });
  }
}

function send(response: ServerResponse, answer: Answer): void {
  if ('json' in answer) {
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer.json));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of answer.events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}
