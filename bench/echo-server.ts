// The least that a 2026-07-28 server can be, so that it hides as little as possible of a gateway's cost.
import { serveJson } from './lib/serve-json.ts';

interface Request {
  id: number;
  method: string;
  params: { arguments?: { text: string } };
}

const CACHING = { ttlMs: 3_600_000, cacheScope: 'private' };
const ECHO = {
  name: 'echo',
  description: 'Says its text back.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};

function resultOf({ method, params }: Request): object {
  if (method === 'tools/call') return { content: [{ type: 'text', text: params.arguments?.text }] };
  if (method === 'tools/list') return { tools: [ECHO], ...CACHING };
  return { supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ...CACHING };
}

serveJson((body) => {
  const request = JSON.parse(body) as Request;
  return JSON.stringify({ jsonrpc: '2.0', id: request.id, result: { resultType: 'complete', ...resultOf(request) } });
});
