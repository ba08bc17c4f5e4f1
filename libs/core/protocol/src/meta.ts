import { PRODUCT } from '@sluice/contracts';
import { isObject, type JsonObject } from './json/values.ts';
import { MODERN_VERSION } from './revisions.ts';

export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  logLevel: 'io.modelcontextprotocol/logLevel',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
} as const;

const PER_HOP = new Set<string>([...Object.values(META), 'progressToken']);

export const SLUICE_INFO = { name: PRODUCT.name, version: PRODUCT.version } as const;

/** What Sluice puts in the `_meta` of each request to a 2026-07-28 server. */
export const MODERN_ENVELOPE = {
  [META.protocolVersion]: MODERN_VERSION,
  [META.clientCapabilities]: {},
  [META.clientInfo]: SLUICE_INFO,
} as const;

/** A copy of `_meta` fit for the next hop: without the protocol's per-hop keys, and without Sluice's own. */
export function forwardableMeta(meta: unknown): JsonObject {
  if (!isObject(meta)) return {};
  const keys = Object.keys(meta).filter((key) => !PER_HOP.has(key) && !key.startsWith('sluice/'));
  return keys.length === 0 ? {} : Object.fromEntries(keys.map((key) => [key, meta[key]]));
}
