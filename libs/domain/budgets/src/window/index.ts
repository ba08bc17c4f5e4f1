export * from './admit.ts';
export * from './stages.ts';
export * from './state.ts';
