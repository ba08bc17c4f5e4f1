import type { Wire } from '@sluice/testing';
import { after, type ModelApi, partsOf, seenIn } from './api.ts';

/** OpenAI's Chat Completions. */
export const chat: ModelApi = {
  path: /\/chat\/completions$/,

  tools: ({ tools = [] }) => tools.map((tool: Wire) => ({ name: tool.function.name })),

  seen: ({ messages }) =>
    seenIn(
      after(messages, ({ role }) => role === 'assistant').flatMap(({ content }) => partsOf(content)),
      (part) => part.image_url?.url,
    ),

  answer({ model, stream }, call) {
    const called = call && { name: call.tool.name, arguments: JSON.stringify(call.input) };
    const message = call
      ? {
          role: 'assistant',
          content: null,
          tool_calls: [{ index: 0, id: call.id, type: 'function', function: called }],
        }
      : { role: 'assistant', content: 'Done.' };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const head = { id: `chat_${call?.id}`, created: 1, model, usage };
    const choice = { index: 0, finish_reason: call ? 'tool_calls' : 'stop' };
    return stream
      ? { events: [{ ...head, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] }, '[DONE]'] }
      : { json: { ...head, object: 'chat.completion', choices: [{ ...choice, message }] } };
  },
};
