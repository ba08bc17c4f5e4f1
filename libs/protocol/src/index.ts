export * from './event-stream.ts';
export * from './header-values.ts';
export * from './json-rpc.ts';
export * from './json/canonical-json.ts';
export { ExactNumber, stringifyJson } from './json/exact-number.ts';
export * from './json/parse-json.ts';
export * from './json/values.ts';
export * from './meta.ts';
export * from './revisions.ts';
