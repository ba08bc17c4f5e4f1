import { Injectable } from '@nestjs/common';
import { appendInTransaction, newDraft } from '@sluice/audit';
import { WindowStore } from '@sluice/budget-store';
import { LIMITS, Problem, type Window, type WindowKey, type WindowKeySpec, type WindowSpec } from '@sluice/contracts';
import { Database, type Transaction, type WindowRow } from '@sluice/database';
import { Keyring } from '@sluice/secrets';
import { encryptBoundKey } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { requireId } from '../http/params.ts';
import { summaryOf } from './present-window.ts';
import { ownWindows } from './reach.ts';

/** Makes windows, and keys bound to them. Neither can be done in another principal's name. */
@Injectable()
export class WindowOpener {
  constructor(
    private readonly database: Database,
    private readonly store: WindowStore,
    private readonly keyring: Keyring,
  ) {}

  async open(caller: Actor, spec: WindowSpec): Promise<Window> {
    const reach = ownWindows(caller);
    if (spec.parent === undefined) {
      if (reach.within === undefined) return this.database.withTenant(reach.tenantId, (tx) => insert(tx, caller, spec));
      throw Problem.at('parent', 'permission.escalation', `This key opens only windows below ${reach.within}.`);
    }
    const child = await this.store.change(reach, spec.parent, caller, async ({ tx, row }) => {
      await requireRoomBelow(tx, row);
      await requireTether(tx, row, reach.within);
      if (reach.within !== undefined) requireNoEscape(row, spec);
      return insert(tx, caller, spec, row);
    });
    if (!child) throw Problem.notFound('window', spec.parent);
    return child;
  }

  async makeKey(caller: Actor, id: string, spec: WindowKeySpec): Promise<WindowKey> {
    const expiresMs = expiryOf(caller, spec, Date.now());
    const expiresAt = new Date(expiresMs).toISOString();
    const source = caller.bearer?.source ?? { keyId: caller.actor.credential, operator: caller.operator };
    const key = await this.store.change(ownWindows(caller), requireId('window', id), caller, async (window) => {
      await requireTether(window.tx, window.row, caller.bearer?.credential.window);
      const tenant = await window.tx.tenant.findUniqueOrThrow({ where: { id: caller.tenant.id } });
      window.record('window.key', { detail: { expiresAt } });
      const secret = encryptBoundKey(this.keyring.keysOf(tenant), { source, window: window.row.id, expiresMs });
      return { secret, expiresAt };
    });
    if (!key) throw Problem.notFound('window', id);
    return key;
  }
}

async function insert(tx: Transaction, caller: Actor, spec: WindowSpec, parent?: WindowRow): Promise<Window> {
  const { tenantId, principalId, within } = ownWindows(caller);
  if ((await tx.window.count({ where: { tenantId, principalId } })) >= LIMITS.windowsPerPrincipal)
    throw new Problem('limit.reached', `A principal may have ${LIMITS.windowsPerPrincipal} stored windows.`);

  // A window has the id of the record of its opening, which is ordered by time.
  const draft = newDraft('window.open', caller);
  const { id } = draft;
  const { parent: _, ...terms } = spec;
  const row = await tx.window.create({
    data: {
      ...terms,
      tenantId,
      id,
      principalId,
      principal: caller.actor.onBehalfOf ?? caller.actor.name,
      parentId: parent?.id,
      rootId: parent?.rootId ?? id,
      path: [...(parent?.path ?? []), id],
      tethered: within !== undefined,
    },
  });
  await appendInTransaction(tx, tenantId, [{ ...draft, window: id, outcome: 'ok', detail: { ...spec } }]);
  return { ...summaryOf(row), admitted: [] };
}

async function requireRoomBelow(tx: Transaction, { tenantId, rootId, path, closedAt }: WindowRow): Promise<void> {
  if (closedAt) throw Problem.at('parent', 'window.frozen', 'The parent is closed.');
  if (path.length > LIMITS.windowDepth)
    throw Problem.at('parent', 'limit.reached', `Windows may be ${LIMITS.windowDepth} levels below their root.`);
  if ((await tx.window.count({ where: { tenantId, rootId } })) > LIMITS.windowsPerRoot)
    throw Problem.at('parent', 'limit.reached', `A root may have ${LIMITS.windowsPerRoot} windows below it.`);
}

/** A child that the harness opened may have a larger budget, and is not exhausted with the bound key's window. */
async function requireTether(tx: Transaction, { tenantId, path }: WindowRow, bound: string | undefined): Promise<void> {
  if (bound === undefined) return;
  const below = path.slice(path.indexOf(bound) + 1);
  if ((await tx.window.count({ where: { tenantId, id: { in: below }, tethered: false } })) > 0)
    throw new Problem('permission.escalation', 'A bound key may use only the children that a bound key opened.');
}

function requireNoEscape(parent: WindowRow, spec: WindowSpec): void {
  if (parent.frozenCode) throw Problem.at('parent', 'window.frozen', `The parent is frozen. ${parent.frozenReason}`);
  for (const budget of ['maxTokens', 'maxRetrievals'] as const) {
    if (spec[budget] > parent[budget])
      throw Problem.at(budget, 'permission.escalation', `A bound key can give a child at most ${parent[budget]}.`);
  }
}

function expiryOf(caller: Actor, { expiresAt }: WindowKeySpec, nowMs: number): number {
  const ownMs = caller.expiresAt?.getTime() ?? Infinity;
  if (expiresAt === undefined) return Math.min(ownMs, nowMs + LIMITS.windowKeyMs);
  const askedMs = Date.parse(expiresAt);
  if (askedMs > ownMs) throw Problem.at('expiresAt', 'permission.escalation', 'This would outlive your own key.');
  if (askedMs <= nowMs || askedMs > nowMs + LIMITS.windowKeyCeilingMs) {
    const hours = LIMITS.windowKeyCeilingMs / 3_600_000;
    throw Problem.at('expiresAt', 'request.invalid', `Give a time within the next ${hours} hours.`);
  }
  return askedMs;
}
