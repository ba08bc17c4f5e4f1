import type { KeyObject } from 'node:crypto';
import type { Checkpoint } from '@sluice/contracts';
import type { ChainHead } from '../records/chain.ts';
import { type Verification, verifyChain } from './chain-verifier.ts';
import { isSignedBy } from './checkpoints.ts';

/** A short stretch of the log between two checkpoints, such as one object of a bucket. */
export interface Part {
  readonly file: string;
  readonly lines: AsyncIterable<string>;
}

const FORKED =
  'Two files have different records under this number, and both are signed. A restore forks the log in this way.';

/**
 * Checks that each part is intact and signed to its end, and that together they are one log without a gap. They come in the
 * order of their first records, and may overlap, as after a replay.
 */
export async function verifyParts(
  parts: Iterable<Part>,
  publicKey: KeyObject,
  given?: Checkpoint,
): Promise<Verification> {
  if (given && !isSignedBy(given, publicKey)) return broken(given.seq, 'The checkpoint was not signed with this key.');
  // The hashes run from the latest part's start to the furthest record, which is all that a later part can overlap.
  const hashes = new Map<number, string>();
  let span: { first: number; last: number } | undefined;

  for (const { file, lines } of parts) {
    const heads: ChainHead[] = [];
    const part = await verifyChain(lines, publicKey, undefined, (head) => heads.push(head));
    if (!part.intact) return { ...part, file };
    const { first, last, signedThrough } = part;
    if (signedThrough < last) return broken(last, 'The file does not end with its checkpoint. It was cut.', file);
    if (span && first > span.last + 1)
      return broken(span.last + 1, `It is missing, with all up to ${first - 1}.`, file);
    if (span && !hashes.has(first - 1)) return broken(first, 'The file is out of order. It was renamed.', file);

    for (const seq of hashes.keys()) if (seq < first - 1) hashes.delete(seq);
    for (const { seq, hash } of heads) {
      if ((hashes.get(seq) ?? hash) !== hash) return broken(seq, FORKED, file);
      if (given?.seq === seq && given.hash !== hash)
        return broken(seq, 'Its hash is not that of the checkpoint.', file);
      hashes.set(seq, hash);
    }
    span = { first: span?.first ?? first, last: Math.max(span?.last ?? 0, last) };
  }

  if (!span) return broken(1, 'There are no records.');
  if (given && given.seq > span.last) {
    return broken(
      span.last + 1,
      `The log ends at ${span.last}, but the checkpoint is at ${given.seq}. Its tail was cut, or is yet to be delivered.`,
    );
  }
  if (given && given.seq < span.first - 1) return broken(given.seq, 'The checkpoint is for a record before the first.');
  return { intact: true, ...span, signedThrough: span.last };
}

function broken(seq: number, reason: string, file?: string): Verification {
  return { intact: false, seq, file, reason };
}
