import { asArray, asObject, type JsonObject } from '@sluice/protocol';
import type { Chat } from './chat.ts';
import type { ToolCall } from './handout.ts';

const SAMPLES: Record<string, unknown> = { number: 2, integer: 2, boolean: true, array: [], object: {}, null: null };

/** Makes the given calls, or else calls each tool, and reads each resource and prompt. Returns the calls' results. */
export async function useEverything(listed: Chat, collapsed: Chat, given?: readonly ToolCall[]): Promise<JsonObject[]> {
  const list = async (kind: string) => asArray((await listed.ask(`${kind}/list`))[kind]).map(asObject);
  const tools = (await list('tools')).filter(({ name }) => !String(name).startsWith('sluice_'));

  // There a caller sends no `Mcp-Param-*`, so the server gets only those that Sluice builds.
  const results: JsonObject[] = [];
  for (const call of given ?? tools.map((tool) => sampleCall(tool, tools))) {
    results.push(await collapsed.ask('tools/call', { ...call }));
  }
  for (const { uri } of await list('resources')) await listed.ask('resources/read', { uri });
  for (const { name } of await list('prompts')) await listed.ask('prompts/get', { name });
  return results;
}

/** A tool that asks for a schema gets another tool's as Sluice lists it, which shows the suite what Sluice preserves. */
function sampleCall({ name, inputSchema }: JsonObject, tools: readonly JsonObject[]): ToolCall {
  const { properties, required } = asObject(inputSchema);
  const sample = (key: string) =>
    key === 'schema'
      ? tools.find((other) => other.name !== name)?.inputSchema
      : (SAMPLES[String(asObject(asObject(properties)[key]).type)] ?? 'text');
  const keys = asArray(required).map(String);
  return { name: String(name), arguments: Object.fromEntries(keys.map((key) => [key, sample(key)])) };
}
