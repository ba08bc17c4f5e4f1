export * from './byte-budget.ts';
export * from './fair-share.ts';
export * from './turns.ts';
export * from './work-pool.ts';
