/** A number from 0 up to 1 that is fixed for each index and follows no pattern. Even steps alone can keep time with a periodic text. */
export function scatter(index: number): number {
  let bits = Math.imul(index + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Visits one index from each stretch of a list, with the length of the stretch. `stride` is asked before each. */
export function visitSample(count: number, stride: () => number, visit: (index: number, weight: number) => void): void {
  for (let start = 0; start < count;) {
    const length = Math.min(count - start, Math.ceil(stride()));
    visit(start + Math.floor(scatter(start) * length), length);
    start += length;
  }
}
