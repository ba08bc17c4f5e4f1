export { isLoopbackHost, isPublic, parseAddress, withoutBrackets } from './addresses.ts';
export { parseAllowRule } from './allow-list.ts';
export * from './egress-policy.ts';
export * from './egress.ts';
export { USER_AGENT } from './named-agent.ts';
export * from './network-environment.ts';
export { type ProxyPolicy, readProxyPolicy } from './proxy-policy.ts';
