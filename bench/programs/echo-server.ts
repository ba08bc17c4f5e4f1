// Usage: echo-server [TOOLS]. The least that a stateless server can be, so that it hides as little as possible of a gateway's
// cost. It speaks 2026-07-28, and the earlier revisions for peers that don't.
import { sendJson, serve } from '../lib/serve-json.ts';

interface Request {
  id: number;
  method: string;
  params: { protocolVersion?: string; arguments?: { text: string; padding?: number } };
}

const CACHING = { ttlMs: 3_600_000, cacheScope: 'private' };
const TOOLS = Array.from({ length: Number(process.argv[2] ?? 1) }, (_, index) => ({
  name: index === 0 ? 'echo' : `echo_${index}`,
  description: 'Says its text back.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
}));
const ORDERS = JSON.stringify(
  Array.from({ length: 5000 }, (_, id) => ({
    id,
    customer: `Customer ${(id * 7919) % 1000}`,
    total: id * 3.17,
    state: 'shipped',
  })),
);

function resultOf({ id, method, params }: Request): object {
  if (method === 'tools/list') return { tools: TOOLS, ...CACHING };
  if (method === 'initialize')
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'echo', version: '1.0.0' },
    };
  if (method !== 'tools/call') return { supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ...CACHING };
  const { text, padding } = params.arguments ?? {};
  const start = (id * 101) % 100_000;
  const texts = padding ? [text, ORDERS.slice(start, start + padding)] : [text];
  return { content: texts.map((each) => ({ type: 'text', text: each })) };
}

serve((body, { method }, response) => {
  if (method !== 'POST') return void response.writeHead(405).end();
  const request = JSON.parse(body) as Request;
  if (!('id' in request)) return void response.writeHead(202).end();
  const result = { resultType: 'complete', ...resultOf(request) };
  sendJson(response, JSON.stringify({ jsonrpc: '2.0', id: request.id, result }));
});
