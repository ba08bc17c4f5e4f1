export * from './collapse.ts';
export * from './meta-tools.ts';
export * from './search-answer.ts';
export * from './search/index.ts';
export * from './run-code.ts';
