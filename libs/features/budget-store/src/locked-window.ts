import { type Author, type Draft, newDraft } from '@sluice/audit';
import { type Exhaustion, exhaust, type NewWindowEvent, type Step, type WindowState } from '@sluice/budgets';
import { LIMITS, type RecordKind } from '@sluice/contracts';
import type { Prisma, Transaction, WindowRow } from '@sluice/database';
import { stateOf } from './window-rows.ts';

export interface Extras {
  /** The id of an event's audit record. */
  readonly admissionOf?: (event: NewWindowEvent) => string | undefined;
  readonly data?: Prisma.WindowUncheckedUpdateInput;
}

/** A window while its tree is locked. */
export class LockedWindow {
  constructor(
    readonly tx: Transaction,
    public row: WindowRow,
    private readonly author: Author,
    /** These records are written when the change commits. */
    readonly records: Draft[] = [],
  ) {}

  get state(): WindowState {
    return stateOf(this.row);
  }

  /** Returns the record's id. */
  record(kind: RecordKind, fields: Partial<Draft> = {}): string {
    const draft: Draft = { ...newDraft(kind, this.author), window: this.row.id, outcome: 'ok', ...fields };
    this.records.push(draft);
    return draft.id;
  }

  async apply(step: Step, extras: Extras = {}): Promise<void> {
    const froze = this.row.frozenCode === null ? step.window.exhausted : undefined;
    await this.save(step, extras);
    const spent = step.events.reduce((sum, { kind, tokens }) => sum + (kind === 'admitted' ? tokens : 0), 0);
    if (spent > 0) await this.rollUp({ spentTokens: { increment: spent } });
    if (froze && froze.code !== 'closed') await this.afterFreezing(froze);
  }

  /** What a sub-agent has read reaches its parent in its answer. */
  markOutsideContent(server: string): Promise<void> {
    return this.rollUp({ outsideServer: server });
  }

  async below(where: Prisma.WindowWhereInput): Promise<LockedWindow[]> {
    const { tenantId, rootId, id } = this.row;
    const rows = await this.tx.window.findMany({
      where: { ...where, tenantId, rootId, path: { has: id }, id: { not: id } },
    });
    return rows.map((row) => new LockedWindow(this.tx, row, this.author, this.records));
  }

  // The windows below are exhausted too, or an agent could keep a child of its own in reserve and go on there.
  private async afterFreezing(frozen: Exhaustion): Promise<void> {
    this.record('window.freeze', { detail: { ...frozen } });
    const inherited = { code: frozen.code, reason: `A window above this one froze. ${frozen.reason}` };
    for (const child of await this.below({ tethered: true, frozenCode: null })) {
      await child.save(exhaust(child.state, inherited));
      child.record('window.freeze', { detail: inherited });
    }
  }

  private async save({ window, events }: Step, { admissionOf, data }: Extras = {}): Promise<void> {
    const { tenantId, id, events: before } = this.row;
    const listed = events
      .map((event, index) => ({ ...event, admission: admissionOf?.(event), seq: before + index + 1 }))
      .filter(({ seq }) => seq <= LIMITS.windowEvents);
    if (listed.length > 0)
      await this.tx.windowEvent.createMany({ data: listed.map((event) => ({ ...event, tenantId, windowId: id })) });
    this.row = await this.tx.window.update({
      where: { tenantId_id: { tenantId, id } },
      data: {
        ...data,
        tokens: window.tokens,
        retrievals: window.retrievals,
        frozenCode: window.exhausted?.code,
        frozenReason: window.exhausted?.reason,
        events: before + listed.length,
      },
    });
  }

  private async rollUp(data: Prisma.WindowUpdateManyMutationInput): Promise<void> {
    const { tenantId, path } = this.row;
    await this.tx.window.updateMany({ where: { tenantId, id: { in: path } }, data });
  }
}
