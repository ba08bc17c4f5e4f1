/** What this library needs of an `AbortSignal`, which costs several microseconds a call to make and listen to. */
export class Cancellation {
  private listener: (() => void) | undefined;
  private done = false;

  get cancelled(): boolean {
    return this.done;
  }

  /** A call waits for one thing at a time, so each listener replaces the one before. */
  onCancel(listener: (() => void) | undefined): void {
    this.listener = listener;
    if (this.done) listener?.();
  }

  cancel(): void {
    if (this.done) return;
    this.done = true;
    this.listener?.();
  }
}
