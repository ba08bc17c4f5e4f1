export * from './search-index.ts';
export * from './indexing/types.ts';
