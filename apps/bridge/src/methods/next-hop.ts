import {
  asLogLevel,
  asObject,
  extend,
  forwardableMeta,
  type JsonObject,
  META,
  MODERN_ENVELOPE,
  readCapabilities,
} from '@sluice/protocol';

export function forModernServer(params: JsonObject): JsonObject {
  const given = asObject(params._meta);
  const _meta = {
    ...forwardableMeta(given),
    ...MODERN_ENVELOPE,
    [META.clientCapabilities]: readCapabilities(given[META.clientCapabilities]),
    [META.logLevel]: asLogLevel(given[META.logLevel]),
  };
  return { ...params, _meta };
}

export function forLegacyServer(params: JsonObject): JsonObject {
  const meta = forwardableMeta(params._meta);
  const _meta = Object.keys(meta).length > 0 ? meta : undefined;
  return extend(params, { _meta, inputResponses: undefined, requestState: undefined });
}
