import pTimeout from 'p-timeout';

const FRESH_MS = 2000;
const PATIENCE_MS = 2000;

/** Asks a source on behalf of scrapes. Anyone can scrape, so they share one question at a time, and its answer for a while. */
export class Reading<Value> {
  private answer: Promise<Value | undefined> = Promise.resolve(undefined);
  private freshUntilMs = 0;

  constructor(private readonly ask: () => Promise<Value>) {}

  /** Undefined if the source fails or is slow: a scrape matters most during an outage. */
  get(): Promise<Value | undefined> {
    if (performance.now() >= this.freshUntilMs) {
      this.freshUntilMs = Infinity;
      this.answer = this.ask()
        .catch(() => undefined)
        .finally(() => (this.freshUntilMs = performance.now() + FRESH_MS));
    }
    return pTimeout(this.answer, { milliseconds: PATIENCE_MS, fallback: () => undefined });
  }
}
