import { Agent, MCPServerStreamableHttp, run } from '@openai/agents';

const { SLUICE_URL, SLUICE_KEY } = process.env;
const sluice = new MCPServerStreamableHttp({
  name: 'sluice',
  url: SLUICE_URL,
  requestInit: { headers: { Authorization: `Bearer ${SLUICE_KEY}` } },
});
await sluice.connect();
try {
  await run(new Agent({ name: 'agent', mcpServers: [sluice] }), 'go', { maxTurns: 100 });
} finally {
  await sluice.close();
}
