export type { PermittedCall, ToolRequest } from './calls.ts';
export * from './judge.ts';
export * from './refusals/failed-dispatch.ts';
export * from './refusals/quota-exceeded.ts';
export * from './refusals/stale-name.ts';
export * from './tool-result.ts';
export * from './verdict.ts';
export { notReadOnly } from './gates/check-effect.ts';
export * from './unwrap.ts';
