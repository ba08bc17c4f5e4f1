export type { ChangeScope } from './writer/tenant-writer.ts';
