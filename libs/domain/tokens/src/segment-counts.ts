const SLOTS = 2 ** 16;
/** Longer segments seldom come again. */
const MAX_KEPT = 64;

const [OTHER, LETTER, DIGIT, SPACE, APOSTROPHE, SIGN] = [0, 1, 2, 3, 4, 5];
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/[a-z]/i.test(char)) return LETTER;
  if (/\d/.test(char)) return DIGIT;
  if (/\s/.test(char)) return SPACE;
  return char === "'" ? APOSTROPHE : SIGN;
});

/**
 * Counts text in segments, and remembers their counts by hash, so it keeps no caller's text. o200k splits text into
 * pieces before it merges anything, and a segment ends only where a piece must: after an ASCII word, before or after
 * ASCII digits, and after every third of them. So the sum is exact.
 */
export class SegmentCounts {
  private readonly tags = new Int32Array(SLOTS);
  private readonly counts = new Uint8Array(SLOTS);
  /** The seed is random, so that nobody can prepare text whose segments collide. */
  private readonly seed = Math.floor(Math.random() * 2 ** 31);

  constructor(private readonly countAfresh: (segment: string) => number) {}

  count(text: string): number {
    let tokens = 0;
    let start = 0;
    let before = SPACE;
    // The count is negative while the run may have begun with a digit of another script.
    let digits = 0;
    let slotHash = this.seed;
    let tagHash = ~this.seed;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const kind = code < 128 ? KINDS[code]! : OTHER;
      if (kind !== OTHER && endsSegment(before, kind, digits)) {
        tokens += this.countOf(text, start, at, slotHash, tagHash);
        start = at;
        digits = 0;
        slotHash = this.seed;
        tagHash = ~this.seed;
      }
      digits = kind === OTHER ? -(2 ** 30) : kind === DIGIT ? digits + 1 : 0;
      slotHash = Math.imul(slotHash ^ code, 0x9e_37_79_b1);
      tagHash = Math.imul((tagHash ^ (tagHash >>> 15)) + code, 0x2c_1b_3c_6d);
      before = kind;
    }
    return start < text.length ? tokens + this.countOf(text, start, text.length, slotHash, tagHash) : tokens;
  }

  private countOf(text: string, start: number, end: number, slotHash: number, tag: number): number {
    const slot = slotHash >>> 16;
    if (this.tags[slot] === tag && this.counts[slot]! > 0) return this.counts[slot]!;
    const tokens = this.countAfresh(text.slice(start, end));
    if (end - start <= MAX_KEPT) {
      this.tags[slot] = tag;
      this.counts[slot] = tokens;
    }
    return tokens;
  }
}

function endsSegment(before: number, kind: number, digits: number): boolean {
  if (before === LETTER) return kind !== LETTER && kind !== APOSTROPHE;
  if (before === DIGIT) return kind !== DIGIT || digits === 3;
  // How white space splits depends on what follows it.
  return kind === DIGIT && before !== SPACE && before !== OTHER;
}
