import { listOf } from '../../http/list-of.ts';

const MAX_GAINS = 10;

/** Gathers who gains what, as one sentence for each gain. */
export class Widenings {
  private readonly byGain = new Map<string, (readonly string[])[]>();

  /** Only the first gains are worked out, since one is reason enough to refuse. */
  add(names: readonly string[], gains: Iterable<string>, manner = ''): void {
    let count = 0;
    for (const gain of gains) {
      const text = ++count > MAX_GAINS ? 'gain more than is listed here' : gain + manner;
      if (!this.byGain.has(text)) this.byGain.set(text, []);
      this.byGain.get(text)!.push(names);
      if (count > MAX_GAINS) return;
    }
  }

  sentences(): string[] {
    return [...this.byGain].map(([gain, names]) => `${listOf([...new Set(names.flat())].toSorted())} could ${gain}.`);
  }
}
