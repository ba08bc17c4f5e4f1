export * from './catalog-outline.ts';
export * from './collapse.ts';
export * from './meta-tools.ts';
export * from './search-answer.ts';
export * from './search/search-index.ts';
export * from './search/indexing/types.ts';
export * from './run-code.ts';
