/**
 * Runs a task for a key one at a time. Whoever asks while it runs shares the next run, not the current one, so an
 * answer is never older than its question.
 */
export class Coalescer<Result> {
  private readonly runs = new Map<string, { current: Promise<Result>; next?: Promise<Result> }>();

  run(key: string, task: () => Promise<Result>): Promise<Result> {
    const running = this.runs.get(key);
    if (!running) return this.start(key, task);
    const again = () => this.start(key, task);
    return (running.next ??= running.current.then(again, again));
  }

  private start(key: string, task: () => Promise<Result>): Promise<Result> {
    const current = task().finally(() => {
      if (!this.runs.get(key)?.next) this.runs.delete(key);
    });
    this.runs.set(key, { current });
    return current;
  }
}
