interface Call {
  readonly id: number;
  readonly name: string;
  readonly args: unknown[];
}

interface Return {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: Error;
}

export type PeerMessage = Call | Return;

export type Remote<Methods> = {
  readonly [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** Another thread or process of this Sluice. Each calls the other's methods, whose arguments and results are plain data. */
export class Peer {
  private readonly methods: Record<string, (...args: unknown[]) => unknown> = {};
  private readonly waiting = new Map<number, (answer: Omit<Return, 'id'>) => void>();
  private readonly closeListeners: (() => void)[] = [];
  private closedBy: Error | undefined;
  private lastId = 0;

  /** Whoever has the channel gives its messages to `receive`, and calls `close` when it ends. */
  constructor(private readonly send: (message: PeerMessage) => void) {}

  serve(methods: object): void {
    Object.assign(this.methods, methods);
  }

  /** The methods that the other side serves. A call rejects if that side has ended. */
  remote<Methods>(): Remote<Methods> {
    const get = (_: unknown, name: string) => this.call.bind(this, name);
    return new Proxy({}, { get }) as Remote<Methods>;
  }

  onClose(listener: () => void): void {
    if (this.closedBy) listener();
    else this.closeListeners.push(listener);
  }

  readonly receive = (message: PeerMessage): void => {
    if ('name' in message) void this.answer(message);
    else this.waiting.get(message.id)?.(message);
  };

  close(error: Error): void {
    this.closedBy ??= error;
    for (const settle of this.waiting.values()) settle({ error });
    for (const listener of this.closeListeners.splice(0)) listener();
  }

  private call(name: string, ...args: unknown[]): Promise<unknown> {
    if (this.closedBy) return Promise.reject(this.closedBy);
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.send({ id, name, args });
      this.waiting.set(id, ({ value, error }) => {
        this.waiting.delete(id);
        if (error) reject(error);
        else resolve(value);
      });
    });
  }

  private async answer({ id, name, args }: Call): Promise<void> {
    try {
      this.send({ id, value: await this.methods[name]!(...args) });
    } catch (error) {
      this.send({ id, error: error as Error });
    }
  }
}
