import { meanwhileOf, waitsForReview } from '@sluice/catalog';
import type { DefinitionKind, DefinitionStatus, Meanwhile } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { asObject, parseJson } from '@sluice/protocol';
import { isFlagged } from '@sluice/scan';
import type { RegisteredServer } from '@sluice/tenancy';
import type { ScannedEntry } from './scan-listing.ts';

export interface StoredDefinition {
  readonly id: string;
  readonly kind: DefinitionKind;
  readonly tool: string;
  readonly hash: string;
  readonly status: DefinitionStatus;
}

export interface ReviewedEntry extends ScannedEntry {
  readonly status: DefinitionStatus;
  /** The server has it already, for this account or another, so its row stays as it is. */
  readonly isLive: boolean;
  /** Unless it is approved: the approved version that this account had before. */
  readonly replaces?: StoredDefinition | undefined;
  readonly meanwhile?: Meanwhile;
}

export interface Arriving {
  readonly entries: readonly ScannedEntry[];
  /** The kinds that were listed. Any other stays as it was. */
  readonly kinds: ReadonlySet<DefinitionKind>;
  readonly isFirstListing: boolean;
}

/** A server has one first listing, whichever account makes it, and deleting that account doesn't bring another. */
export async function awaitsFirstListing(tx: Transaction, { tenantId, serverId }: RegisteredServer): Promise<boolean> {
  const family = { OR: [{ id: serverId }, { parentId: serverId }] };
  return (
    (await tx.listing.count({ where: { tenantId, server: family, indexedAt: { not: null } } })) === 0 &&
    !(await tx.definition.findFirst({ where: { tenantId, serverId, verdict: { not: null } }, select: { id: true } }))
  );
}

/** Gives each entry its status. `server` must have been read under the tenant's lock, for its `review`. */
export async function reviewListing(
  tx: Transaction,
  { tenantId, serverId, options }: Pick<RegisteredServer, 'tenantId' | 'serverId' | 'options'>,
  { entries, isFirstListing }: Arriving,
  before: readonly StoredDefinition[],
): Promise<ReviewedEntry[]> {
  const rows = await tx.$queryRaw<{ hash: string; status: DefinitionStatus; verdict: DefinitionStatus | null }[]>`
    SELECT hash, status, verdict FROM definitions JOIN unnest(${entries.map(({ hash }) => hash)}::text[]) listed (hash) USING (hash)
    WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid`;
  const stored = new Map(rows.map((row) => [row.hash, row]));
  const rejections = await tx.$queryRaw<{ hash: string }[]>`
    SELECT hash FROM rejections r JOIN servers s ON (s.tenant_id, s.name) = (r.tenant_id, r.server)
    WHERE s.tenant_id = ${tenantId}::uuid AND s.id = ${serverId}::uuid`;
  const rejected = new Set(rejections.map(({ hash }) => hash));
  const approved = new Map(before.filter(({ status }) => status === 'approved').map((row) => [keyOf(row), row]));

  const judged = entries.map((entry): ReviewedEntry => {
    const row = stored.get(entry.hash);
    const isLive = row !== undefined && row.status !== 'superseded';
    const arrival = { kind: entry.kind, flagged: isFlagged(entry.findings), inFirstListing: isFirstListing };
    const verdict = rejected.has(entry.hash) ? 'rejected' : row?.verdict;
    const status = isLive ? row.status : (verdict ?? (waitsForReview(options.review, arrival) ? 'held' : 'approved'));
    return { ...entry, status, isLive, replaces: status === 'approved' ? undefined : approved.get(keyOf(entry)) };
  });

  const replaced = await tx.$queryRaw<{ id: string; body: string }[]>`
    SELECT id, body FROM definitions
    WHERE tenant_id = ${tenantId}::uuid AND id = ANY (${judged.flatMap(({ replaces }) => replaces?.id ?? [])}::uuid[])`;
  const bodies = new Map(replaced.map(({ id, body }) => [id, asObject(parseJson(body))]));
  return judged.map((entry) => {
    const { status, body, findings, replaces } = entry;
    if (status === 'approved') return entry;
    return { ...entry, meanwhile: meanwhileOf(body, isFlagged(findings), replaces && bodies.get(replaces.id)) };
  });
}

function keyOf({ kind, tool }: Pick<StoredDefinition, 'kind' | 'tool'>): string {
  return `${kind} ${tool}`;
}
