export * from './install.ts';
export * from './program.ts';
