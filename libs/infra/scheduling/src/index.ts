export * from './backoff.ts';
export * from './pacer.ts';
export * from './ticker.ts';
