export { isLoopbackHost, withoutBrackets } from './addresses.ts';
export { parseAllowRule } from './allow-list.ts';
export * from './egress-policy.ts';
export * from './egress.ts';
