// A harness that gives its agent a context window, and stops gathering when the window freezes.
//   node examples/agent-loop.mjs URL TENANT TOOL   with a key of the tenant in SLUICE_KEY
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const [url, tenant, tool] = process.argv.slice(2);

async function post(path, body = {}) {
  const response = await fetch(`${url}/v1/tenants/${tenant}/${path}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.SLUICE_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const { id } = await post('windows', { stage: 'request', maxTokens: 8000, maxRetrievals: 5, owner: 'agent-loop' });

// The harness's own documents are charged to the same ledger as the agent's calls.
const { admitted } = await post(`windows/${id}/admissions`, {
  keep: 2,
  candidates: [
    { label: 'billing', tokens: 1800, score: 0.91 },
    { label: 'legacy', tokens: 2900, score: 0.31 },
    { label: 'refunds', tokens: 2400, score: 0.88 },
  ],
});
console.log(`Documents: ${admitted.join(', ')}`);

// The agent gets only this key, so it can't call outside the window.
const { secret } = await post(`windows/${id}/keys`);
const agent = new Client({ name: 'agent-loop', version: '1.0.0' });
const requestInit = { headers: { authorization: `Bearer ${secret}` } };
await agent.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp/${tenant}`), { requestInit }));

// A model would choose each call, and read each result. This loop stands in for one that always wants more.
for (let page = 1; ; page++) {
  const result = await agent.callTool({ name: tool, arguments: { message: `Page ${page}` } });
  console.log(result.content[0].text);
  if (result.isError) break;
}
await agent.close();

await post(`windows/${id}/begin-generation`);
const { tokens, retrievals, frozenCode } = await post(`windows/${id}/close`, { reason: 'Answered.' });
console.log(`${tokens} tokens in ${retrievals} retrievals, frozen by: ${frozenCode}`);
