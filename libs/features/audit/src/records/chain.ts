import { hash } from 'node:crypto';
import type { AuditRecord } from '@sluice/contracts';
import { canonicalJson } from '@sluice/protocol';
import type { Draft } from './draft.ts';

export interface ChainHead {
  readonly seq: number;
  readonly hash: string;
}

export const EMPTY_CHAIN: ChainHead = { seq: 0, hash: '0'.repeat(64) };

export interface SealedRecord extends ChainHead {
  readonly draft: Draft;
  /** The whole record as JSON. */
  readonly body: string;
}

/** Appends a draft to a chain. Its hash is SHA-256 over the canonical JSON of every other field. */
export function sealRecord(draft: Draft, tenant: { id: string; name: string }, head: ChainHead): SealedRecord {
  const { client, credential, id, kind, name, onBehalfOf } = draft.actor;
  // The keys stand in canonical order, so only a `detail` needs more than the much faster `JSON.stringify`.
  const record: Omit<AuditRecord, 'hash'> = {
    actor: { client, credential, id, kind, name, onBehalfOf },
    argumentsDigest: draft.argumentsDigest ?? null,
    code: draft.code ?? null,
    connection: draft.connection ?? null,
    decision: draft.decision,
    definitionHash: draft.definitionHash ?? null,
    detail: draft.detail ?? null,
    durationMs: draft.durationMs ?? null,
    endpoint: draft.endpoint ?? null,
    id: draft.id,
    kind: draft.kind,
    outcome: draft.outcome ?? null,
    prevHash: head.hash,
    seq: head.seq + 1,
    server: draft.server ?? null,
    sourceIp: draft.sourceIp ?? null,
    target: draft.target ?? null,
    tenant: tenant.name,
    tenantId: tenant.id,
    time: draft.time,
    tokens: draft.tokens ?? 0,
    tool: draft.tool ?? null,
    traceId: draft.traceId ?? null,
    v: 1,
    via: draft.via ?? null,
    window: draft.window ?? null,
  };
  const canonical = record.detail ? canonicalJson(record) : JSON.stringify(record);
  const digest = hash('sha256', canonical);
  return { draft, seq: record.seq, hash: digest, body: `${canonical.slice(0, -1)},"hash":"${digest}"}` };
}
