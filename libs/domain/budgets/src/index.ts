export * from './quota.ts';
export * from './results/cut-result.ts';
export * from './results/read-stored.ts';
export * from './window/index.ts';
