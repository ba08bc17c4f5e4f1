import { realpath, stat } from 'node:fs/promises';
import type { Store } from '@sluice/egress';

/** The real paths of what no command sees outside the data folder: the database's socket, and Sluice's own `.env`. */
export async function privateFiles(stores: readonly Store[]): Promise<string[]> {
  const found = ['.env', ...stores.flatMap(({ socketFile }) => socketFile ?? [])].map((path) =>
    stat(path).then(
      async (stats) => (stats.isDirectory() ? [] : [await realpath(path)]),
      () => [],
    ),
  );
  return (await Promise.all(found)).flat();
}
