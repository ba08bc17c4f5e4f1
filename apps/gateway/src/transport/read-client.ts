import type { IncomingHttpHeaders } from 'node:http';
import { recordable } from '@sluice/audit';
import {
  asLogLevel,
  asObject,
  asString,
  ASSUMED_LEGACY_VERSION,
  decodeHeaderValue,
  extend,
  EXTENSION,
  isObject,
  LEGACY_VERSIONS,
  META,
  MODERN_VERSION,
  readCapabilities,
  RPC_ERROR,
  type RpcMessage,
  type RpcRequest,
  subjectOf,
  SUPPORTED_VERSIONS,
} from '@sluice/protocol';
import { HttpError } from '../http/http-error.ts';
import type { ClientInfo } from '../model/client-info.ts';
import type { Session } from '../sessions/session-ids.ts';

/** The label is only for the record, since a client may call itself anything. */
export function clientLabel(info: unknown): string | null {
  const { name, version } = asObject(info);
  return typeof name === 'string' ? recordable(typeof version === 'string' ? `${name}/${version}` : name, 100) : null;
}

export function isModern(headers: IncomingHttpHeaders, message: RpcMessage | undefined): boolean {
  if (message?.kind === 'request' && META.protocolVersion in asObject(message.params._meta)) return true;
  return headers['mcp-protocol-version'] === MODERN_VERSION;
}

/** Checks a 2026-07-28 request's envelope, and that the headers, which proxies route on, say what the body says. */
export function modernClient(headers: IncomingHttpHeaders, { id, method, params }: RpcRequest): ClientInfo {
  const reject = (code: number, message: string, data?: unknown) => new HttpError(400, { code, message, data }, id);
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
  const subject = subjectOf(method, params);
  if (subject !== undefined) {
    const named = asString(headers['mcp-name']);
    if (named === undefined || decodeHeaderValue(named) !== subject.toWellFormed()) throw mismatch('Mcp-Name');
  }
  const logLevel = asLogLevel(meta[META.logLevel]);
  if (!logLevel && meta[META.logLevel] != null)
    throw reject(RPC_ERROR.invalidParams, `${META.logLevel} is not a level of logging.`);
  const capabilities = readCapabilities(meta[META.clientCapabilities]);
  return {
    version,
    modern: true,
    label: clientLabel(meta[META.clientInfo]),
    sessionId: undefined,
    capabilities,
    logLevel,
    headers,
  };
}

/** A session is not required, so that one `curl` can make a call. */
export function legacyClient(headers: IncomingHttpHeaders, session: Session | undefined): ClientInfo {
  const version = asString(headers['mcp-protocol-version']) ?? session?.version ?? ASSUMED_LEGACY_VERSION;
  if (!LEGACY_VERSIONS.includes(version)) throw unsupported(version, null);
  const declared = session?.capabilities ?? {};
  const ui = declared.extensions?.[EXTENSION.ui];
  // A question needs a stream to be put on, and tasks are an extension of 2026-07-28 alone.
  const capabilities = extend(headers.accept?.includes('text/event-stream') ? declared : {}, {
    extensions: ui && { [EXTENSION.ui]: ui },
  });
  return {
    version,
    modern: false,
    label: session?.client ?? null,
    sessionId: session?.id,
    capabilities,
    logLevel: undefined,
    headers,
  };
}

function unsupported(requested: string, id: RpcRequest['id'] | null): HttpError {
  const data = { supported: SUPPORTED_VERSIONS, requested };
  return new HttpError(400, { code: RPC_ERROR.unsupportedVersion, message: 'Unsupported protocol version.', data }, id);
}
