export type * from './transport.ts';
export * from './filter.ts';
export * from './open-transport.ts';
export * from './sink-secrets.ts';
