import { type Log, messageOf } from '@sluice/contracts';

/** Closes what was opened, last first, whether the start finished or not. */
export class Closers {
  private readonly closers: (() => Promise<unknown>)[] = [];

  constructor(private readonly log: Log) {}

  add(close: () => Promise<unknown>): void {
    this.closers.push(close);
  }

  own<Resource extends { close(): Promise<unknown> }>(resource: Resource): Resource {
    this.add(() => resource.close());
    return resource;
  }

  async closeAll(): Promise<void> {
    for (const close of this.closers.splice(0).toReversed()) {
      await close().catch((error: unknown) =>
        this.log.warn({ error: messageOf(error) }, 'Something did not stop cleanly'),
      );
    }
  }
}
