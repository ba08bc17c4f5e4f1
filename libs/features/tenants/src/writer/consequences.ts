import { recordable } from '@sluice/audit';
import { type Consequences, Problem } from '@sluice/contracts';

/** This bounds the sentences of one kind together, so that a record with both kinds still fits what a SIEM reads. */
const MAX_ACCOUNT = 2500;

/** As many sentences as fit, and how many were left out. A tool's name in one is a server's own text. */
export function abridged(sentences: readonly string[]): string[] {
  const kept: string[] = [];
  let room = MAX_ACCOUNT;
  for (const sentence of sentences) {
    if (kept.length > 0 && sentence.length > room)
      return [...kept, `And ${sentences.length - kept.length} more like these.`];
    kept.push(recordable(sentence, MAX_ACCOUNT).replaceAll(/\p{C}/gu, '?'));
    room -= sentence.length;
  }
  return kept;
}

/** The refusal names both kinds, since one `force` accepts both. */
export function requireNone({ widened, lostConnections }: Consequences): void {
  if (widened.length + lostConnections.length === 0) return;
  const lines = [...abridged(lostConnections), ...abridged(widened), 'To go ahead, force it.'];
  throw new Problem(lostConnections.length > 0 ? 'connections.lost' : 'access.widened', lines.join('\n'));
}
