import { z } from 'zod';
import { OPERATOR_TOKEN_FILE } from '../settings/data-folder.ts';

/** The list of files is closed, so that no backup can name a path of its own. */
export const KEY_FILES = ['master-key', 'master-key.next', OPERATOR_TOKEN_FILE] as const;

const Table = z.object({ name: z.string(), columns: z.array(z.string()) });
export type Table = z.infer<typeof Table>;

export const Manifest = z.object({
  release: z.string(),
  takenAt: z.iso.datetime(),
  /** The schema is not in the file: these migrations make it again. */
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  /** The tables are listed in the order in which their rows follow. */
  tables: z.array(Table).min(1),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
  files: z.array(z.object({ name: z.enum(KEY_FILES), text: z.string() })),
});
export type Manifest = z.infer<typeof Manifest>;

export function holdsMasterKey({ files }: Manifest): boolean {
  return files.some(({ name }) => name === 'master-key');
}
