export interface Undo {
  /** Gives back what was taken, unless that has been done. */
  run(cause?: unknown): unknown;
  /** Keeps what was taken. */
  dismiss(): void;
}

/** What the stages have taken for a call, and must give back if a later one refuses it or throws. */
export class UndoStack {
  private readonly entries: Undo[] = [];

  push(giveBack: ((cause: unknown) => unknown) | undefined): Undo {
    const entry = {
      run(cause?: unknown) {
        const pending = giveBack;
        entry.dismiss();
        return pending?.(cause);
      },
      dismiss: () => void (giveBack = undefined),
    };
    this.entries.push(entry);
    return entry;
  }

  /** `cause` is the refusal, or what was thrown. */
  async unwind(cause: unknown): Promise<void> {
    for (const entry of this.entries.toReversed()) await entry.run(cause);
  }
}
