import { ExactNumber, stringifyJson } from './json/stringify-json.ts';
import { asNumber, asString, isObject, type JsonObject } from './json/values.ts';

export type RequestId = string | number | ExactNumber;

export interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

export type Reply =
  | { readonly result: JsonObject; readonly error?: undefined }
  | { readonly error: RpcError; readonly result?: undefined };

export interface RpcRequest {
  readonly kind: 'request';
  readonly id: RequestId;
  readonly method: string;
  readonly params: JsonObject;
}

export interface RpcNotification {
  readonly kind: 'notification';
  readonly method: string;
  readonly params: JsonObject;
}

export interface RpcResponse {
  readonly kind: 'response';
  readonly id: RequestId | null;
  readonly reply: Reply;
}

export type RpcMessage = RpcRequest | RpcNotification | RpcResponse;

export const RPC_ERROR = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  // This code exists only in revisions before 2026-07-28.
  resourceNotFound: -32002,
  urlElicitationRequired: -32042,
} as const;

/** What a request's `Mcp-Name` header repeats. */
export function subjectOf(method: string, params: JsonObject): string | undefined {
  if (method === 'tools/call' || method === 'prompts/get') return asString(params.name);
  if (method === 'resources/read') return asString(params.uri);
  return /^tasks\/(get|update|cancel)$/.test(method) ? asString(params.taskId) : undefined;
}

export function isRequestId(value: unknown): value is RequestId {
  return typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber;
}

/** Sorts a parsed value into one of JSON-RPC's three kinds. Undefined if it is none of them. */
export function readMessage(value: unknown): RpcMessage | undefined {
  if (!isObject(value) || value.jsonrpc !== '2.0') return undefined;
  const { id, method, result, error } = value;

  if (typeof method === 'string') {
    const params = value.params ?? {};
    if (!isObject(params)) return undefined;
    if (id === undefined) return { kind: 'notification', method, params };
    return isRequestId(id) ? { kind: 'request', id, method, params } : undefined;
  }

  const responseId = isRequestId(id) ? id : null;
  if (isObject(result)) return { kind: 'response', id: responseId, reply: { result } };
  if (!isObject(error)) return undefined;
  const code = asNumber(error.code) ?? RPC_ERROR.internal;
  const reply = { error: { code, message: asString(error.message) ?? '', data: error.data } };
  return { kind: 'response', id: responseId, reply };
}

export function encodeRequest(id: RequestId, method: string, params: JsonObject): string {
  return stringifyJson({ jsonrpc: '2.0', id, method, params });
}

export function notificationOf(method: string, params?: JsonObject): JsonObject {
  return { jsonrpc: '2.0', method, params };
}

export function encodeNotification(method: string, params?: JsonObject): string {
  return stringifyJson(notificationOf(method, params));
}

export function responseOf(id: RequestId | null, reply: Reply): JsonObject {
  return { jsonrpc: '2.0', id, result: reply.result, error: reply.error };
}

export function encodeResponse(id: RequestId | null, reply: Reply): string {
  return stringifyJson(responseOf(id, reply));
}
