import { asNumber, asObject, asString, isObject, isRequestId, type JsonObject, stringifyJson } from '@sluice/protocol';

/** What a server may send of its own accord. */
const SERVER_METHOD = /^ping$|^(notifications|elicitation|sampling|roots)\//;

/**
 * A server's message as JSON-RPC spells it, from the ways that hand-written servers and their serializers spell it.
 * Undefined for other JSON, such as a log line or a proxy's error.
 */
export function mendMessage(value: unknown): JsonObject | undefined {
  if (!isObject(value)) return undefined;
  const { id, method, params, result, error } = value;
  const isMarked = value.jsonrpc === '2.0';

  if (typeof method === 'string' && method !== '' && !result && !error) {
    if (!isMarked && !SERVER_METHOD.test(method)) return undefined;
    return { jsonrpc: '2.0', id: id ?? undefined, method, params: asObject(params) };
  }
  if (!isMarked && (method || !isRequestId(id))) return undefined;
  if (isFailure(error, result)) return { jsonrpc: '2.0', id, error: mendError(error) };
  return result === undefined ? undefined : { jsonrpc: '2.0', id, result: mendResult(result) };
}

// A serializer may write both fields, with an empty value in the one that is not meant.
function isFailure(error: unknown, result: unknown): boolean {
  if (!error) return false;
  if (result === undefined || result === null) return true;
  const { code, message } = asObject(error);
  return Boolean(asString(error) ?? (code || message)) && Object.keys(asObject(result)).length === 0;
}

function mendError(error: unknown): JsonObject {
  if (!isObject(error)) return { message: asString(error) ?? stringifyJson(error) };
  const code = asNumber(error.code) ?? Number(asString(error.code));
  return { ...error, code: Number.isInteger(code) ? code : undefined };
}

// PHP writes an empty object as `[]`. A bare value is what a tool returned, and reaches the model as text.
function mendResult(result: unknown): JsonObject {
  if (isObject(result)) return result;
  if (result === null || (Array.isArray(result) && result.length === 0)) return {};
  return { content: [{ type: 'text', text: asString(result) ?? stringifyJson(result) }] };
}
