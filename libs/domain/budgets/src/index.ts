export * from './quota.ts';
export * from './results/cut-result.ts';
export * from './results/read-stored.ts';
export * from './results/room.ts';
export * from './window/admit.ts';
export * from './window/stages.ts';
export * from './window/state.ts';
