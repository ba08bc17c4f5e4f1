export * from './backoff.ts';
export * from './job-runner.ts';
export * from './pacer.ts';
export * from './ticker.ts';
