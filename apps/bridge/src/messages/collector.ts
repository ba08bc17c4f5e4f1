import { type Account, Lease } from './lease.ts';
import { SMALL_BYTES } from './skim.ts';

/** The bytes of one message. Only a large one has a lease. */
interface Collected {
  readonly parts: readonly Buffer[];
  readonly lease?: Lease;
}

/** Parts under this size are joined, since a server that writes byte by byte would else cost an object for each. */
const JOINED_BYTES = 16 * 1024;

/** Collects one message after another, each within the budget. */
export class Collector {
  private bytes = 0;
  private parts: Buffer[] = [];
  private lease: Lease | undefined;

  constructor(private readonly account: Account) {}

  /** If it returns a promise, the tenant has no room, and the caller reads no more until that resolves. */
  add(part: Buffer): Promise<void> | undefined {
    const last = this.parts.at(-1);
    if (last && last.length + part.length < JOINED_BYTES)
      this.parts[this.parts.length - 1] = Buffer.concat([last, part]);
    else this.parts.push(part);
    this.bytes += part.length;
    if (this.lease) return this.lease.add(part.length);
    if (this.bytes <= SMALL_BYTES) return undefined;
    this.lease = new Lease(this.account);
    return this.lease.add(this.bytes);
  }

  /** The caller releases the lease. */
  take(): Collected {
    const { parts, lease } = this;
    this.parts = [];
    this.bytes = 0;
    this.lease = undefined;
    return { parts, lease };
  }

  discard(): void {
    this.take().lease?.release();
  }
}
