import { ChatAnthropic } from '@langchain/anthropic';
import { MultiServerMCPClient } from '@langchain/mcp-adapters';
import { ChatOpenAI } from '@langchain/openai';
import { auth } from '@modelcontextprotocol/client';
import { createAgent } from 'langchain';
import { signIn } from './sign-in.mjs';

const { SLUICE_URL, SLUICE_KEY, CHAT_COMPLETIONS } = process.env;
const credentials = SLUICE_KEY
  ? { headers: { Authorization: `Bearer ${SLUICE_KEY}` } }
  : { authProvider: await signIn(auth, SLUICE_URL) };
const sluice = new MultiServerMCPClient({
  mcpServers: { sluice: { url: SLUICE_URL, ...credentials } },
});
try {
  const model = new (CHAT_COMPLETIONS ? ChatOpenAI : ChatAnthropic)({ model: 'scripted' });
  const agent = createAgent({ model, tools: await sluice.getTools() });
  await agent.invoke({ messages: [{ role: 'user', content: 'go' }] }, { recursionLimit: 200 });
} finally {
  await sluice.close();
}
