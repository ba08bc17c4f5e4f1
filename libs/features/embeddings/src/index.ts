export * from './embed.ts';
export * from './embedding-service.ts';
export * from './vectors.ts';
