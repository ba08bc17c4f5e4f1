import type { IncomingHttpHeaders } from 'node:http';
import { recordable } from '@sluice/audit';
import {
  asObject,
  asString,
  ASSUMED_LEGACY_VERSION,
  decodeHeaderValue,
  isObject,
  LEGACY_VERSIONS,
  META,
  MODERN_VERSION,
  RPC_ERROR,
  type RpcMessage,
  type RpcRequest,
  SUPPORTED_VERSIONS,
} from '@sluice/protocol';
import { Rejection } from '../http/rejection.ts';
import type { Session } from './sessions.ts';

/** The client's side of one message: its revision, and what it says of itself. */
export interface Peer {
  readonly version: string;
  readonly modern: boolean;
  readonly client: string | null;
  readonly sessionId: string | undefined;
  readonly headers: IncomingHttpHeaders;
}

/** Only for the record: a client may call itself anything. */
export function clientLabel(info: unknown): string | null {
  const { name, version } = asObject(info);
  return typeof name === 'string' ? recordable(typeof version === 'string' ? `${name}/${version}` : name, 100) : null;
}

export function isModern(headers: IncomingHttpHeaders, message: RpcMessage | undefined): boolean {
  if (message?.kind === 'request' && META.protocolVersion in asObject(message.params._meta)) return true;
  return headers['mcp-protocol-version'] === MODERN_VERSION;
}

/** Checks a 2026-07-28 request's envelope, and that the headers, which proxies route on, say what the body says. */
export function modernPeer(headers: IncomingHttpHeaders, { id, method, params }: RpcRequest): Peer {
  const reject = (code: number, message: string, data?: unknown) => new Rejection(400, { code, message, data }, id);
  const meta = asObject(params._meta);
  const version = asString(meta[META.protocolVersion]);
  if (version === undefined || !isObject(meta[META.clientCapabilities])) {
    throw reject(RPC_ERROR.invalidParams, `params._meta needs ${META.protocolVersion} and ${META.clientCapabilities}.`);
  }

  const mismatch = (header: string) =>
    reject(RPC_ERROR.headerMismatch, `${header} is missing, or differs from the body.`);
  if (headers['mcp-protocol-version'] !== version) throw mismatch('MCP-Protocol-Version');
  if (version !== MODERN_VERSION) throw unsupported(version, id);
  if (headers['mcp-method'] !== method) throw mismatch('Mcp-Method');
  if (method === 'tools/call' && typeof params.name === 'string') {
    const named = asString(headers['mcp-name']);
    if (named === undefined || decodeHeaderValue(named) !== params.name.toWellFormed()) throw mismatch('Mcp-Name');
  }
  return { version, modern: true, client: clientLabel(meta[META.clientInfo]), sessionId: undefined, headers };
}

/** A session is not required, so that one `curl` can make a call. */
export function legacyPeer(headers: IncomingHttpHeaders, session: Session | undefined): Peer {
  const version = asString(headers['mcp-protocol-version']) ?? session?.version ?? ASSUMED_LEGACY_VERSION;
  if (!LEGACY_VERSIONS.includes(version)) throw unsupported(version, null);
  return { version, modern: false, client: session?.client ?? null, sessionId: session?.id, headers };
}

function unsupported(requested: string, id: RpcRequest['id'] | null): Rejection {
  const data = { supported: SUPPORTED_VERSIONS, requested };
  return new Rejection(400, { code: RPC_ERROR.unsupportedVersion, message: 'Unsupported protocol version.', data }, id);
}
