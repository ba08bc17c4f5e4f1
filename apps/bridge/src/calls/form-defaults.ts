import { asObject, type JsonObject, type RpcRequest } from '@sluice/protocol';

/** Since 2025-11-25 a server may count on the default of each field that an accepted form leaves out. */
export function withFormDefaults({ method, params }: RpcRequest, answer: JsonObject): JsonObject {
  if (method !== 'elicitation/create' || answer.action !== 'accept') return answer;
  const defaults = Object.entries(asObject(asObject(params.requestedSchema).properties))
    .map(([name, field]) => [name, asObject(field).default] as const)
    .filter(([, value]) => value !== undefined && value !== null);
  if (defaults.length === 0) return answer;
  return { ...answer, content: { ...Object.fromEntries(defaults), ...asObject(answer.content) } };
}
