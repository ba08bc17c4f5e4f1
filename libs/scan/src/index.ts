export type { ScanContext } from './rule.ts';
export * from './scan-definition.ts';
export { excerptOf, visible } from './text/visible.ts';
