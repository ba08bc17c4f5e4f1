import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import type { Wire } from '@sluice/testing';
import { z } from 'zod';

export const ERAS = ['new', 'old'] as const;
export type Era = (typeof ERAS)[number];

export const QUESTIONS = {
  form: {
    method: 'elicitation/create',
    params: { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } },
  },
  url: { method: 'elicitation/create', params: { mode: 'url', message: 'Sign in.', url: 'https://example.com/in' } },
  sampling: {
    method: 'sampling/createMessage',
    params: { messages: [{ role: 'user', content: { type: 'text', text: 'Say hello.' } }], maxTokens: 10 },
  },
  roots: { method: 'roots/list', params: {} },
};
export type Kind = keyof typeof QUESTIONS;

export const SERVER_STATE = 'the-own-state-of-the-server';

const INFO = { name: 'asking', version: '1.0.0' };
const TOOL = {
  description: 'Asks a question, and returns the answer.',
  inputSchema: z.object({ kind: z.enum(['form', 'url', 'sampling', 'roots']), tag: z.string() }),
};

type Serve = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** A server on the official SDK of its era, with one tool, `ask`. */
export class AskingServer {
  url!: string;
  private readonly steps: { tag: string; step: 'began' | 'finished' }[] = [];
  private readonly http = createServer();

  async start(era: Era): Promise<this> {
    const serve = era === 'new' ? this.modern() : this.legacy();
    this.http.on('request', (request, response) => void serve(request, response));
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}/mcp`;
    return this;
  }

  /** What the tool has done for calls with this tag. */
  stepsOf(tag: string): string[] {
    return this.steps.filter((entry) => entry.tag === tag).map(({ step }) => step);
  }

  async stop(): Promise<void> {
    this.http.close().closeAllConnections();
    await once(this.http, 'close');
  }

  private modern(): Serve {
    const build = () => {
      const server = new McpServer(INFO);
      server.registerTool('ask', TOOL, ({ kind, tag }, { mcpReq }) => {
        if (mcpReq.requestState() === SERVER_STATE) return this.finish(tag, mcpReq.inputResponses?.question);
        this.steps.push({ tag, step: 'began' });
        return inputRequired({ inputRequests: { question: QUESTIONS[kind] as Wire }, requestState: SERVER_STATE });
      });
      return server;
    };
    return toNodeHandler(createMcpHandler(build, { legacy: 'reject' }));
  }

  private legacy(): Serve {
    const sessions = new Map<unknown, StreamableHTTPServerTransport>();
    const open = async () => {
      const server = new McpServerV1(INFO);
      server.registerTool('ask', TOOL, async ({ kind, tag }, { sendRequest }) => {
        this.steps.push({ tag, step: 'began' });
        const { method, params } = QUESTIONS[kind];
        const question = { method, params: kind === 'url' ? { ...params, elicitationId: tag } : params };
        return this.finish(tag, await sendRequest(question as Wire, ResultSchema));
      });
      const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void sessions.set(id, transport),
      });
      await server.connect(transport);
      return transport;
    };
    return async (request, response) => {
      const transport = sessions.get(request.headers['mcp-session-id']) ?? (await open());
      await transport.handleRequest(request, response);
    };
  }

  private finish(tag: string, answer: unknown) {
    this.steps.push({ tag, step: 'finished' });
    return { content: [{ type: 'text' as const, text: JSON.stringify(answer) }] };
  }
}
