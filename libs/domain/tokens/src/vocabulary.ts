const NONE = 2 ** 31 - 1;
const SLOT_BITS = 19;

/**
 * A byte-pair vocabulary that only counts. It is three flat arrays, 5 MB in all, where `gpt-tokenizer`'s own tables of the
 * same data take a fifth of an idle gateway's memory.
 */
export class Vocabulary {
  /** Every token's bytes, by rank, and where each begins. */
  private readonly bytes: Buffer;
  private readonly starts: Uint32Array;
  /** Ranks by the hash of their bytes, with linear probing. */
  private readonly slots = new Int32Array(2 ** SLOT_BITS).fill(NONE);

  /** A tiktoken file has a line for each token in the order of rank, with its bytes in base64 and then a space. */
  constructor(file: Buffer) {
    const bytes = Buffer.allocUnsafe(file.length);
    const starts = [0];
    for (let line = 0, end = 0; line < file.length; line = file.indexOf(0x0a, line) + 1 || file.length) {
      const start = end;
      end += bytes.write(file.toString('latin1', line, file.indexOf(0x20, line)), start, 'base64');
      let slot = slotOf(bytes, start, end);
      while (this.slots[slot] !== NONE) slot = (slot + 1) % this.slots.length;
      this.slots[slot] = starts.push(end) - 2;
    }
    this.bytes = Buffer.from(bytes.subarray(0, starts.at(-1)));
    this.starts = Uint32Array.from(starts);
  }

  /** The tokens of one piece: neighbours merge, lowest rank first, while any two make a token. */
  count(piece: Buffer): number {
    if (this.rankOf(piece, 0, piece.length) !== NONE) return 1;
    const cuts: number[] = [];
    for (let at = 0; at <= piece.length; at++) cuts.push(at);
    const pairAt = (at: number) => (at + 2 < cuts.length ? this.rankOf(piece, cuts[at]!, cuts[at + 2]!) : NONE);
    const ranks = cuts.map((_, at) => pairAt(at));
    for (;;) {
      let best = 0;
      for (let at = 1; at < ranks.length; at++) if (ranks[at]! < ranks[best]!) best = at;
      if (ranks[best] === NONE) return cuts.length - 1;
      cuts.splice(best + 1, 1);
      ranks.splice(best + 1, 1);
      ranks[best] = pairAt(best);
      if (best > 0) ranks[best - 1] = pairAt(best - 1);
    }
  }

  private rankOf(piece: Buffer, start: number, end: number): number {
    const { bytes, starts, slots } = this;
    for (let slot = slotOf(piece, start, end); ; slot = (slot + 1) % slots.length) {
      const rank = slots[slot]!;
      if (rank === NONE) return NONE;
      const shift = starts[rank]! - start;
      if (starts[rank + 1] !== end + shift) continue;
      let at = start;
      while (at < end && bytes[at + shift] === piece[at]) at++;
      if (at === end) return rank;
    }
  }
}

function slotOf(bytes: Buffer, start: number, end: number): number {
  let hash = 1;
  for (let at = start; at < end; at++) hash = Math.imul(((hash << 5) | (hash >>> 27)) ^ bytes[at]!, 0x9e_37_79_b1);
  return hash >>> (32 - SLOT_BITS);
}
