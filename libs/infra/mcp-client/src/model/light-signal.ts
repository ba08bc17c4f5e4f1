/** What a request needs of an `AbortSignal`. */
export type Signal = Pick<LightSignal, 'aborted' | 'addEventListener' | 'removeEventListener'>;

/**
 * Stands in for an `AbortController` and its signal where every call needs one. On Node 20 each real signal has a hidden
 * class of its own, and making and listening to one took 2% of the gateway's profile under `npm run bench -- calls`.
 */
export class LightSignal {
  private listeners: (() => void)[] | undefined = [];

  get aborted(): boolean {
    return this.listeners === undefined;
  }

  /** A listener that comes after the abort is called too, in a microtask. */
  addEventListener(_: 'abort', listener: () => void): void {
    if (this.listeners) this.listeners.push(listener);
    else queueMicrotask(listener);
  }

  removeEventListener(_: 'abort', listener: () => void): void {
    this.listeners = this.listeners?.filter((other) => other !== listener);
  }

  abort(): void {
    const { listeners = [] } = this;
    this.listeners = undefined;
    for (const listener of listeners) listener();
  }
}
