export * from './count-tokens.ts';
export * from './quota.ts';
export * from './result-tokens.ts';
export * from './clip-tokens.ts';
export * from './results/cut-result.ts';
export * from './results/read-stored.ts';
export * from './window/index.ts';
