// A server on the official SDKs that writes down each call before it works on it, so that the note survives a kill.
// With a port it is stateless HTTP, and without one a stdio command.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

/** Long enough that a fault always finds calls under way. */
const WORK_MS = 200;

const [tenant, journal, port] = process.argv.slice(2);

function build() {
  const server = new McpServer({ name: 'journaling', version: '1.0.0' });
  const tool = { description: 'Notes a mark.', inputSchema: z.object({ mark: z.string() }) };
  server.registerTool('note', tool, async ({ mark }) => {
    appendFileSync(journal, `${mark} ${process.pid}\n`);
    await sleep(WORK_MS);
    return { content: [{ type: 'text', text: `${tenant} ${mark}` }] };
  });
  return server;
}

if (port) {
  const { createMcpHandler } = await import('@modelcontextprotocol/server');
  const { toNodeHandler } = await import('@modelcontextprotocol/node');
  const serve = toNodeHandler(createMcpHandler(build, { legacy: 'reject' }));
  createServer(serve).listen(Number(port), '127.0.0.1', () => console.log('listening'));
} else {
  const { StdioServerTransport } = await import('@modelcontextprotocol/server/stdio');
  await build().connect(new StdioServerTransport());
}
