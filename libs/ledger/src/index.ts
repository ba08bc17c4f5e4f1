export * from './count-tokens.ts';
export * from './quota.ts';
export * from './result-tokens.ts';
export * from './clip-tokens.ts';
