export * from './pacer.ts';
export * from './ticker.ts';
