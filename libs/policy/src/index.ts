export * from './access.ts';
export * from './caller-view.ts';
export * from './delegation.ts';
export * from './patterns.ts';
export * from './rules.ts';
