// A stdio server whose one tool tells how it was started.
import { createInterface } from 'node:readline';

const setup = JSON.stringify({ args: process.argv.slice(2), setup: process.env.SETUP });
const results = {
  initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
  'tools/list': { tools: [{ name: 'show', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: setup }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
