export * from './audit-writer.ts';
export * from './chain.ts';
export * from './draft.ts';
export { appendInTransaction, decodeEntries } from './inbox.ts';
export * from './read-records.ts';
export * from './read-checkpoint.ts';
