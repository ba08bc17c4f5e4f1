import { LIMITS } from '@sluice/contracts';
import type { Intake, LargeText } from '@sluice/mcp-client';
import { inSlices, nextTurn, type Pausable } from '@sluice/overload';
import type { RpcMessage } from '@sluice/protocol';
import { type Account, Lease } from '../messages/lease.ts';
import { SMALL_BYTES } from '../messages/skim.ts';
import type { Throttle } from '../messages/throttle.ts';
import { jsonOf } from './json-of.ts';

export interface IntakeOptions {
  readonly account: Account;
  readonly throttle: Throttle;
  readonly read: (parts: readonly Buffer[], lease: Lease) => Pausable<RpcMessage[]>;
  /** Hears that the server has left a long message unfinished, which would hold its place in the budget for ever. */
  readonly onStall?: () => void;
}

/** Takes in the long messages of one HTTP response, in its tenant's turns and within its share of the budget. */
export class SessionIntake implements Intake {
  private bytes = 0;
  private lease: Lease | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly options: IntakeOptions) {}

  add(bytes: number): Promise<void> | undefined {
    if (this.isClosed || (this.bytes += bytes) <= SMALL_BYTES) return undefined;
    clearTimeout(this.deadline);
    const uncounted = this.lease ? bytes : this.bytes;
    const room = (this.lease ??= new Lease(this.options.account)).add(uncounted);
    if (room) return room.then(() => this.watch());
    this.watch();
    return undefined;
  }

  async nextTurn(): Promise<void> {
    await this.options.throttle.rest();
    await nextTurn(this.options.account.tenantId);
  }

  async readLarge(text: LargeText): Promise<RpcMessage[]> {
    const { lease, options } = this;
    const { tenantId } = options.account;
    clearTimeout(this.deadline);
    await nextTurn(tenantId);
    const parts = await inSlices(tenantId, jsonOf(text));
    return lease ? inSlices(tenantId, options.read(parts, lease)) : [];
  }

  release(): void {
    clearTimeout(this.deadline);
    this.lease?.releaseSoon();
    this.lease = undefined;
    this.bytes = 0;
  }

  close(): void {
    this.isClosed = true;
    this.release();
  }

  private watch(): void {
    const { onStall } = this.options;
    if (onStall && this.lease) this.deadline = setTimeout(onStall, LIMITS.unfinishedMessageMs).unref();
  }
}
