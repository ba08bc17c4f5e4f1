/** Less time than this, spent waiting for Sluice, is not worth giving back. */
const MIN_CREDIT_MS = 50;

/** Times a server. While Sluice itself keeps the answer waiting, the clock stands still, though not past `endMs`. */
export class SilenceTimer {
  private timer: NodeJS.Timeout | undefined;
  private creditMs = 0;
  private waitingSinceMs: number | undefined;

  constructor(
    private readonly endMs: number,
    private readonly onTimeout: () => void,
  ) {}

  restart(delayMs: number): void {
    clearTimeout(this.timer);
    this.creditMs = 0;
    if (this.waitingSinceMs !== undefined) this.waitingSinceMs = performance.now();
    this.timer = setTimeout(() => this.fire(), Math.min(delayMs, Math.ceil(this.endMs - performance.now())));
  }

  excuse(wait: Promise<void>): void {
    this.waitingSinceMs = performance.now();
    const end = () => {
      this.creditMs += this.waitedMs();
      this.waitingSinceMs = undefined;
    };
    wait.then(end, end);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private waitedMs(): number {
    return this.waitingSinceMs === undefined ? 0 : performance.now() - this.waitingSinceMs;
  }

  private fire(): void {
    const creditMs = this.creditMs + this.waitedMs();
    const isExcused = this.waitingSinceMs !== undefined || creditMs >= MIN_CREDIT_MS;
    if (isExcused && performance.now() < this.endMs) this.restart(Math.max(creditMs, MIN_CREDIT_MS));
    else this.onTimeout();
  }
}
