export type * from './transports/transport.ts';
export { gatherMs } from './transports/s3.ts';
export * from './filter.ts';
export * from './open-transport.ts';
export * from './secrets/sink-secrets.ts';
