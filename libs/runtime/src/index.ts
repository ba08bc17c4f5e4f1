export * from './health.ts';
export * from './logger.ts';
export * from './pacer.ts';
export * from './runtime.module.ts';
export * from './settings.ts';
export * from './ticker.ts';
export * from './urls.ts';
