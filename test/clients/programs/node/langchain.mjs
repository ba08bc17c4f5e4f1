import { MultiServerMCPClient } from '@langchain/mcp-adapters';
import { ChatOpenAI } from '@langchain/openai';
import { auth } from '@modelcontextprotocol/client';
import { createAgent } from 'langchain';
import { signIn } from './sign-in.mjs';

const { SLUICE_URL, SLUICE_KEY } = process.env;
const credentials = SLUICE_KEY
  ? { headers: { Authorization: `Bearer ${SLUICE_KEY}` } }
  : { authProvider: await signIn(auth, SLUICE_URL) };
const sluice = new MultiServerMCPClient({
  mcpServers: { sluice: { url: SLUICE_URL, ...credentials } },
});
try {
  const agent = createAgent({ model: new ChatOpenAI({ model: 'scripted' }), tools: await sluice.getTools() });
  await agent.invoke({ messages: [{ role: 'user', content: 'go' }] }, { recursionLimit: 200 });
} finally {
  await sluice.close();
}
