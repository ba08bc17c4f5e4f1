export * from './health.ts';
export * from './runtime.module.ts';
