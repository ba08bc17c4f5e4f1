export * from './logger.ts';
export * from './settings.ts';
export * from './urls.ts';
