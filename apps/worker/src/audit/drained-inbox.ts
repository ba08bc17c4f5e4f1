import { decodeEntries, type Draft, type Entry, type Outcome } from '@sluice/audit';
import type { ChainToSeal } from './chains.ts';

type Intent = Extract<Entry, { type: 'intent' }>;

/** What one batch took from a tenant's inbox, with each intent joined to its outcome. */
export class DrainedInbox {
  readonly drafts: Draft[] = [];
  /** Records whose intent an earlier batch parked. */
  readonly resumed: Draft[] = [];
  /** Intents whose outcome is not in this batch. */
  readonly open = new Map<string, { readonly intent: Intent; readonly writerId: string }>();
  /** Outcomes whose intent has not been found. */
  readonly late = new Map<string, Outcome>();
  readonly withPayload: Entry[] = [];
  rows = 0;

  constructor(readonly chain: ChainToSeal) {}

  add(writerId: string, row: string): void {
    this.rows++;
    for (const entry of decodeEntries(row)) {
      if (entry.payload) this.withPayload.push(entry);
      if (entry.type === 'outcome' && entry.lateArguments)
        this.withPayload.push({ ...entry, payload: entry.lateArguments });
      if (entry.type === 'record') this.drafts.push(entry.draft);
      else if (entry.type === 'intent') this.open.set(entry.draft.id, { intent: entry, writerId });
      else this.end(entry.id, entry.outcome);
    }
  }

  resume(parked: Draft): void {
    this.resumed.push(Object.assign(parked, this.late.get(parked.id)));
    this.late.delete(parked.id);
  }

  private end(id: string, outcome: Outcome): void {
    const opened = this.open.get(id);
    if (opened) this.drafts.push(Object.assign(opened.intent.draft, outcome));
    else this.late.set(id, outcome);
    this.open.delete(id);
  }
}
