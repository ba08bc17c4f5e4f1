export { hostSandbox } from './isolation/host-sandbox.ts';
export * from './start-bridge.ts';
