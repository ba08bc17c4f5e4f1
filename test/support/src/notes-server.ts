import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';

const INFO = { name: 'notes', version: '1.0.0' };
const TOOL = { description: 'Reads your notes.', annotations: { readOnlyHint: true } };

const notesOf = (account?: string) => ({ content: [{ type: 'text' as const, text: `notes of ${account}` }] });

/** The SDK's server, for requests whose token has been checked. Its tool `read_notes` answers `notes of ACCOUNT`. */
export class NotesServer {
  readonly sessions = new Map<unknown, StreamableHTTPServerTransport>();

  /** With sessions it is a server of 2025, which Sluice reaches through the bridge. */
  constructor(private readonly withSessions: boolean) {}

  serve(request: IncomingMessage, response: ServerResponse, account: string): Promise<void> {
    Object.assign(request, { auth: { token: '', clientId: account, scopes: [] } });
    return this.withSessions ? this.serveSession(request, response) : this.serveStateless(request, response);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.sessions.values()].map((transport) => transport.close()));
  }

  private readonly serveStateless = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer(INFO);
      server.registerTool('read_notes', TOOL, (context) => notesOf(context.http?.authInfo?.clientId));
      return server;
    }),
  );

  private async serveSession(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const known = this.sessions.get(request.headers['mcp-session-id']);
    if (known) return known.handleRequest(request, response);
    const server = new McpServerV1(INFO);
    server.registerTool('read_notes', TOOL, ({ authInfo }) => notesOf(authInfo?.clientId));
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.sessions.set(id, transport),
    });
    await server.connect(transport);
    return transport.handleRequest(request, response);
  }
}
