import type { Wire } from '@sluice/testing';
import { after, type ModelApi, seenIn } from './api.ts';

function unwrapped(part: Wire): Wire[] {
  if (!part.functionResponse) return [part];
  const { response, parts = [] } = part.functionResponse;
  return [...Object.values(response).map((text) => ({ text })), ...parts];
}

export const gemini: ModelApi = {
  path: /:(streamG|g)enerateContent$/,

  tools: ({ tools = [] }) =>
    tools.flatMap((group: Wire) => group.functionDeclarations ?? []).map((tool: Wire) => ({ name: tool.name })),

  seen: ({ contents }) =>
    seenIn(
      after(contents, ({ role }) => role === 'model').flatMap(({ parts }) => parts.flatMap(unwrapped)),
      (part) => part.inlineData?.data,
    ),

  answer({ stream }, call) {
    const part = call ? { functionCall: { id: call.id, name: call.tool.name, args: call.input } } : { text: 'Done.' };
    const json = {
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return stream ? { events: [json] } : { json };
  },
};
