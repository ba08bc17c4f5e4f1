import { LIMITS } from '@sluice/contracts';
import {
  exchange,
  type ExchangeOptions,
  type Intake,
  readMessages,
  type Route,
  type SentRequest,
  UpstreamFailure,
} from '@sluice/mcp-client';
import { type Hold, inSlices, nextTurn } from '@sluice/overload';
import type { Reply } from '@sluice/protocol';
import type { ListingPool } from './listing-pool.ts';
import { type Entries, type List, readEntries } from './read-entries.ts';
import type { LargeAnswer } from './tasks.ts';

/** Reads the answers of one listing: within the budget, in its tenant's turns, and the large ones on another thread. */
export class ListingReader {
  private hold: Hold | undefined;
  private isClosed = false;
  private heldBytes = 0;
  private keptBytes = 0;

  constructor(
    private readonly pool: ListingPool,
    private readonly tenantId: string,
  ) {}

  /** For a request that is not for a page. */
  readonly intake = (sent: SentRequest): Intake => this.intakeFor(sent);

  /** `entries` is undefined after an error, or if the result has no list. */
  async page(
    route: Route,
    list: List,
    cursor: unknown,
    options: ExchangeOptions,
  ): Promise<{ reply: Reply; entries: Entries | undefined }> {
    let large: LargeAnswer | undefined;
    const intake = (sent: SentRequest) => this.intakeFor(sent, list, (answer) => (large = answer));
    const { reply } = await exchange(route, list.method, { cursor }, { ...options, intake });
    const entries = large
      ? large.entries
      : reply.result && (await inSlices(this.tenantId, readEntries(reply.result, list)));
    for (const { json } of entries?.served ?? []) this.keptBytes += json.length;
    await this.holdAtLeast(this.keptBytes);
    return { reply, entries };
  }

  /** Nothing that was read is in use any more. */
  close(): void {
    this.isClosed = true;
    this.hold?.release();
  }

  private intakeFor(sent: SentRequest, list?: List, onAnswer?: (answer: LargeAnswer) => void): Intake {
    let arrivedBytes = 0;
    return {
      add: (bytes) => this.holdAtLeast(this.keptBytes + (arrivedBytes += bytes)),
      release: () => (arrivedBytes = 0),
      nextTurn: () => nextTurn(this.tenantId),
      readLarge: async (text) => {
        const answer = await this.pool.threads.run(this.tenantId, 'readAnswer', { text, sent, list }, [text.bytes]);
        if (answer.tooLarge) throw new UpstreamFailure('too-large', answer.tooLarge, true);
        if (!answer.abridged) return [];
        onAnswer?.(answer);
        return readMessages(answer.abridged);
      },
    };
  }

  /** One hold serves the whole listing, so that its later pages never wait for its earlier ones. A small listing needs none. */
  private holdAtLeast(bytes: number): Promise<void> | undefined {
    const more = Math.min(bytes, LIMITS.listingBytes) - this.heldBytes;
    if (more <= 0 || bytes <= LIMITS.inlineBytes || this.isClosed) return undefined;
    this.heldBytes += more;
    return (this.hold ??= this.pool.budget.hold(this.tenantId)).add(more);
  }
}
