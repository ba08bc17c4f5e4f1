import { MultiServerMCPClient } from '@langchain/mcp-adapters';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent } from 'langchain';

const { SLUICE_URL, SLUICE_KEY } = process.env;
const sluice = new MultiServerMCPClient({
  mcpServers: { sluice: { url: SLUICE_URL, headers: { Authorization: `Bearer ${SLUICE_KEY}` } } },
});
try {
  const agent = createAgent({ model: new ChatOpenAI({ model: 'scripted' }), tools: await sluice.getTools() });
  await agent.invoke({ messages: [{ role: 'user', content: 'go' }] }, { recursionLimit: 200 });
} finally {
  await sluice.close();
}
