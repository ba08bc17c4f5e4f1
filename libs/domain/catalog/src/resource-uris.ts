import { asObject, extend, isObject, type JsonObject } from '@sluice/protocol';

export interface ResourceRef {
  readonly server: string;
  readonly uri: string;
  /** The connection is named only if the caller has several accounts on the server. */
  readonly connection?: string | undefined;
}

const UI = 'ui://';
const EXPOSED = /^(sluice|ui):\/\/(?:([a-z0-9.-]+)@)?([a-z0-9][a-z0-9-]*)\/(.*)$/s;

/** The server's own URI stands unescaped at the end, so that a template's variables still expand. Hosts know an app by its scheme. */
export function prefixedUri({ server, uri, connection }: ResourceRef, keepUi = true): string {
  const authority = connection === undefined ? server : `${connection}@${server}`;
  return keepUi && uri.startsWith(UI) ? `${UI}${authority}/${uri.slice(UI.length)}` : `sluice://${authority}/${uri}`;
}

export function parsePrefixedUri(exposed: string, keepUi = true): ResourceRef | undefined {
  const [, scheme, connection, server, rest] = EXPOSED.exec(exposed) ?? [];
  if (!server || (scheme === 'ui' && !keepUi)) return undefined;
  return { server, connection, uri: scheme === 'ui' ? UI + rest : rest! };
}

/** Whether a server could resolve the URI to something outside the folder that it seems to be in. */
export function climbs(uri: string): boolean {
  // URL parsers drop tabs and line breaks, which joins the dots on either side.
  return /(\.|%(25)*2e)(%(25)*0[9ad])*(\.|%(25)*2e)|[\t\r\n]/i.test(uri);
}

type Expose = (uri: string) => string;

export function withExposedUri(item: unknown, expose: Expose): unknown {
  return isObject(item) && typeof item.uri === 'string' ? extend(item, { uri: expose(item.uri) }) : item;
}

export function withExposedBlock(block: unknown, expose: Expose): unknown {
  if (!isObject(block)) return block;
  if (block.type === 'resource') return extend(block, { resource: withExposedUri(block.resource, expose) });
  return block.type === 'resource_link' ? withExposedUri(block, expose) : block;
}

/** The first version of MCP Apps named a view by this key. */
const FLAT_VIEW_KEY = 'ui/resourceUri';

export function viewOf(definition: JsonObject): string | undefined {
  const meta = asObject(definition._meta);
  const uri = asObject(meta.ui).resourceUri ?? meta[FLAT_VIEW_KEY];
  return typeof uri === 'string' && uri.startsWith(UI) ? uri : undefined;
}

export function withPrefixedView(definition: JsonObject, server: string): JsonObject {
  const uri = viewOf(definition);
  if (!uri) return definition;
  const meta = asObject(definition._meta);
  const resourceUri = prefixedUri({ server, uri });
  const named = {
    ...(isObject(meta.ui) && { ui: { ...meta.ui, resourceUri } }),
    ...(FLAT_VIEW_KEY in meta && { [FLAT_VIEW_KEY]: resourceUri }),
  };
  return { ...definition, _meta: { ...meta, ...named } };
}

export function isForAppsOnly(definition: JsonObject): boolean {
  const { visibility } = asObject(asObject(definition._meta).ui);
  return Array.isArray(visibility) && !visibility.includes('model');
}
