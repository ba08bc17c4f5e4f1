import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { ByteBudget, WorkPool } from '@sluice/overload';
import { EncodedJson, parseJson } from '@sluice/protocol';
import { captureOf } from '../audit/payload-text.ts';
import type { Caller } from '../model/caller.ts';
import type { RequestContext } from '../model/request-context.ts';
import { toPieces } from '../results/pieces.ts';
import { type Provenance, ResultStore, type StoredResult } from '../results/result-store.ts';
import { ResultTruncator } from '../results/result-truncator.ts';
import { unpack } from './jobs/pack.ts';
import type * as tasks from './thread/tasks.ts';

/** The densest 48 MB of JSON take about a gigabyte once parsed. */
const HEAP_MB = 2047;

/** The threads that parse, mask, check, count, cut and encode large answers, so that this one need not. */
@Injectable()
export class LargeAnswers implements OnApplicationShutdown {
  // This code runs from `dist/`.
  readonly pool = new WorkPool<typeof tasks>(new URL('answer-thread.js', import.meta.url), { heapMb: HEAP_MB });

  constructor(
    readonly budget: ByteBudget,
    readonly truncator: ResultTruncator,
    private readonly stored: ResultStore,
  ) {}

  /** Stores the JSON of a slow call's answer, and gives its handle. */
  keep(json: string | EncodedJson, provenance: Provenance, caller: Caller): Promise<string> {
    if (typeof json === 'string') return this.stored.store(toPieces(json), provenance, caller);
    const charge = this.budget.charge(caller.snapshot.id, json.byteLength, 'leaving');
    return this.pool
      .run(caller.snapshot.id, 'piecesOfJson', json.chunks)
      .then((pieces) => this.stored.store(pieces, provenance, caller))
      .finally(() => charge.release());
  }

  /** Reads such an answer back. */
  async open(kept: StoredResult, context: RequestContext): Promise<unknown> {
    if (kept.length <= LIMITS.inlineBytes) return parseJson(await kept.slice(0, kept.length));
    const { id } = context.caller.snapshot;
    const hold = this.budget.hold(id);
    try {
      await hold.add(kept.length);
      return unpack(
        await this.pool.run(id, 'openKeptAnswer', { pieces: await kept.pieces(), capture: captureOf(context) }),
      );
    } finally {
      hold.release();
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.close();
  }
}
