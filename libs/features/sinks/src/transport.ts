export type * from './transports/transport.ts';
