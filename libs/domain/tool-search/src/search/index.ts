export * from './search-index.ts';
export * from './types.ts';
