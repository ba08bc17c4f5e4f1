export * from './start-bridge.ts';
