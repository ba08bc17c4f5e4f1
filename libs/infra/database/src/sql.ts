// This is all that plain SQL needs, so that a thread can do without loading Prisma.
export * from './errors.ts';
export * from './open-pool.ts';
export * from './prepared.ts';
export * from './room.ts';
export * from './transact.ts';
export * from './watched-pool.ts';
