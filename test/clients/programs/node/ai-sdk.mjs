import { auth, createMCPClient } from '@ai-sdk/mcp';
import { openai } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, stepCountIs } from 'ai';
import { signIn } from './sign-in.mjs';

const { SLUICE_URL, SLUICE_KEY, OPENAI_BASE_URL, CHAT_COMPLETIONS } = process.env;
const credentials = SLUICE_KEY
  ? { headers: { Authorization: `Bearer ${SLUICE_KEY}` } }
  : { authProvider: await signIn(auth, SLUICE_URL) };
const sluice = await createMCPClient({
  transport: { type: 'http', url: SLUICE_URL, ...credentials },
});
try {
  const provider = CHAT_COMPLETIONS ? createOpenAICompatible({ name: 'scripted', baseURL: OPENAI_BASE_URL }) : openai;
  const model = provider('scripted');
  await generateText({ model, tools: await sluice.tools(), stopWhen: stepCountIs(100), prompt: 'go' });
} finally {
  await sluice.close();
}
