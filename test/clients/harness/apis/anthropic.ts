import type { Wire } from '@sluice/testing';
import { after, type ModelApi, partsOf, seenIn } from './api.ts';

const blocksOf = (messages: Wire[]) =>
  messages
    .flatMap(({ content }) => partsOf(content))
    .flatMap((block) => (block.type === 'tool_result' ? partsOf(block.content) : block));

export const anthropic: ModelApi = {
  path: /\/v1\/messages$/,

  // The API shows a model a deferred tool only once a result has referred to it.
  tools({ tools = [], messages }) {
    const loaded = new Set(blocksOf(messages).map((block) => block.tool_name));
    return tools
      .filter((tool: Wire) => !tool.defer_loading || loaded.has(tool.name))
      .map((tool: Wire) => ({ name: tool.name }));
  },

  seen: ({ messages }) =>
    seenIn(blocksOf(after(messages, ({ role }) => role === 'assistant')), (block) => block.source?.data),

  answer({ model, stream }, call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${call?.id}`, type: 'message', role: 'assistant', model, usage };
    const stop_reason = call ? 'tool_use' : 'end_turn';
    const block = call
      ? { type: 'tool_use', id: call.id, name: call.tool.name, input: call.input }
      : { type: 'text', text: 'Done.' };
    if (!stream) return { json: { ...message, content: [block], stop_reason } };
    const [empty, delta] = call
      ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }]
      : [{ text: '' }, { type: 'text_delta', text: block.text }];
    return {
      events: [
        { type: 'message_start', message: { ...message, content: [] } },
        { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason }, usage },
        { type: 'message_stop' },
      ],
    };
  },
};
