import { auth } from '@modelcontextprotocol/client';
import { Agent, MCPServerStreamableHttp, run } from '@openai/agents';
import { signIn } from './sign-in.mjs';

const { SLUICE_URL, SLUICE_KEY } = process.env;
const credentials = SLUICE_KEY
  ? { requestInit: { headers: { Authorization: `Bearer ${SLUICE_KEY}` } } }
  : { authProvider: await signIn(auth, SLUICE_URL) };
const sluice = new MCPServerStreamableHttp({
  name: 'sluice',
  url: SLUICE_URL,
  ...credentials,
});
await sluice.connect();
try {
  await run(new Agent({ name: 'agent', mcpServers: [sluice] }), 'go', { maxTurns: 100 });
} finally {
  await sluice.close();
}
