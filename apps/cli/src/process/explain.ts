import { messageOf } from '@sluice/contracts';
import { fileFault } from '../files/file-fault.ts';

/** An error and its causes, on one line. A stack is for faults of Sluice's own. */
export function explain(error: unknown): string {
  if (error instanceof TypeError || error instanceof ReferenceError) return error.stack ?? error.message;
  if (error instanceof Error && 'errno' in error && 'path' in error && !('spawnargs' in error))
    return fileFault(error, String(error.path), 'use');
  const cause = error instanceof Error ? error.cause : undefined;
  return cause ? `${messageOf(error).replace(/\.$/, '')}: ${explain(cause)}` : messageOf(error);
}
