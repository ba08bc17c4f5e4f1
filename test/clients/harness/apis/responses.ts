import type { Wire } from '@sluice/testing';
import { after, type ModelApi, type OfferedTool, partsOf, seenIn, type ToolCall } from './api.ts';
import { scriptFor, scriptTools } from './codex-scripts.ts';

function offered(tool: Wire, namespace?: string): OfferedTool[] {
  if (tool.type === 'namespace') return tool.tools.flatMap((inner: Wire) => offered(inner, tool.name));
  return [{ name: tool.name ?? tool.type, namespace }];
}

function itemOf({ id, tool, input }: ToolCall): object {
  const { name, namespace, inScript } = tool;
  const call = { id: `fc_${id}`, call_id: id, status: 'completed' };
  if (inScript) return { ...call, type: 'custom_tool_call', name: 'exec', input: scriptFor({ id, tool, input }) };
  return name === 'tool_search'
    ? { ...call, type: 'tool_search_call', execution: 'client', arguments: input }
    : { ...call, type: 'function_call', name, namespace, arguments: JSON.stringify(input) };
}

const LAST_WORD = {
  id: 'msg_last',
  type: 'message',
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text: 'Done.', annotations: [] }],
};

/** OpenAI's Responses. */
export const responses: ModelApi = {
  path: /\/responses$/,

  tools(request) {
    // What a search for tools has found stands in the input.
    const found = partsOf(request.input).flatMap((item) => item.tools ?? []);
    const tools = [...(request.tools ?? []), ...found].flatMap((tool) => offered(tool));
    return tools.some(({ name }) => name === 'exec') ? scriptTools(request) : tools;
  },

  seen: ({ input }) =>
    seenIn(
      after(input, ({ type }) => type?.endsWith('_call') || type === 'item_reference').flatMap((item) =>
        partsOf(item.output ?? item.content),
      ),
      (part) => part.image_url,
    ),

  answer({ model, stream }, call) {
    const item = call ? itemOf(call) : LAST_WORD;
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    const response = { id: `resp_${call?.id}`, object: 'response', model, status: 'completed', output: [item], usage };
    if (!stream) return { json: response };
    return {
      events: [
        { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
        { type: 'response.output_item.done', output_index: 0, item },
        { type: 'response.completed', response },
      ],
    };
  },
};
