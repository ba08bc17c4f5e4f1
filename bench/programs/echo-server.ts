// Usage: echo-server [TOOLS]. The least that a 2026-07-28 server can be, so that it hides as little as possible of a gateway's cost.
import { serveJson } from '../lib/serve-json.ts';

interface Request {
  id: number;
  method: string;
  params: { arguments?: { text: string; padding?: number } };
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
  if (method !== 'tools/call') return { supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ...CACHING };
  const { text, padding } = params.arguments ?? {};
  const start = (id * 101) % 100_000;
  const texts = padding ? [text, ORDERS.slice(start, start + padding)] : [text];
  return { content: texts.map((each) => ({ type: 'text', text: each })) };
}

serveJson((body) => {
  const request = JSON.parse(body) as Request;
  return JSON.stringify({ jsonrpc: '2.0', id: request.id, result: { resultType: 'complete', ...resultOf(request) } });
});
