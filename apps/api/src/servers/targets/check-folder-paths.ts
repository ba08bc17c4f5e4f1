import { posix } from 'node:path';
import { Problem } from '@sluice/contracts';

/** Each value that a folder's path can take. A tenant's free text is never one: it could name any folder of the host. */
export function checkFolderPaths(field: string, paths: readonly string[] | undefined): void {
  if (!paths) throw Problem.at(field, 'request.invalid', 'An input that names a folder needs choices.');
  const bad = paths.find((path) => path === '/' || posix.resolve('/', path) !== path);
  if (bad === undefined) return;
  const message = `"${bad}" must be a full path below the root, with no "." or ".." and no slash at its end.`;
  throw Problem.at(field, 'request.invalid', message);
}
