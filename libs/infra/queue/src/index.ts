export { type Backend, postgresBackend, redisBackend } from './backend.ts';
export { redisNodes } from './connect-to-redis.ts';
export * from './count-workers.ts';
export * from './messaging.ts';
export type * from './topics.ts';
