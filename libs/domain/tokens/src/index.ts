export * from './clip-tokens.ts';
export * from './count-tokens.ts';
export * from './result-tokens.ts';
