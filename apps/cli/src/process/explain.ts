import { messageOf } from '@sluice/contracts';

/** An error and its causes, on one line. A stack is for faults of Sluice's own. */
export function explain(error: unknown): string {
  if (error instanceof TypeError || error instanceof ReferenceError) return error.stack ?? error.message;
  const cause = error instanceof Error ? error.cause : undefined;
  return cause ? `${messageOf(error).replace(/\.$/, '')}: ${explain(cause)}` : messageOf(error);
}
