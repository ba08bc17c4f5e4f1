import { hash, randomUUID } from 'node:crypto';
import type { AuditRecord, Checkpoint } from '@sluice/contracts';

const TENANT = { tenant: 'acme', tenantId: '7b1e9c52-3f0a-4d6b-9a77-0c5d2e8f4a11' };
const TIME = '2026-12-25T09:30:00.123Z';

export const HOSTILE =
  'x|y\\ act=admitted\\= "]\r\nCEF:0|a|b|1|c|d|10|suser=root\n40 <110>1 - - sluice - forged - \0\u001b[2J\u0085\u2028é😀 ';

export function record(seq: number, fields: Partial<AuditRecord> = {}): AuditRecord {
  return {
    v: 1,
    id: randomUUID(),
    seq,
    time: TIME,
    ...TENANT,
    kind: 'tool.call',
    actor: { id: 'p1', name: 'ci-bot', kind: 'agent', credential: 'k1', client: 'cli', onBehalfOf: null },
    sourceIp: '192.0.2.7',
    target: null,
    via: 'direct',
    endpoint: null,
    server: 'github',
    tool: 'get_issue',
    connection: 'work',
    definitionHash: hash('sha256', 'definition'),
    argumentsDigest: hash('sha256', 'arguments'),
    decision: 'admitted',
    code: null,
    outcome: 'ok',
    tokens: 512,
    window: null,
    durationMs: 81,
    traceId: '4bf92f3577b34da6a3ce929d0e0e4736',
    detail: null,
    prevHash: hash('sha256', String(seq - 1)),
    hash: hash('sha256', String(seq)),
    ...fields,
  };
}

/** With the same text wherever a user or a server has a say. */
export function recordSaying(seq: number, text: string): AuditRecord {
  const actor = { ...record(seq).actor, name: text, client: text };
  return record(seq, { actor, tool: text, target: text, traceId: text, sourceIp: text, detail: { [text]: text } });
}

export function checkpoint(seq: number): Checkpoint {
  const signed = { keyId: 'key-1', signature: 'c2lnbmF0dXJlIQ==' };
  return { v: 1, type: 'checkpoint', ...TENANT, seq, hash: hash('sha256', String(seq)), time: TIME, ...signed };
}

export function batchOf(...numbers: number[]): { records: AuditRecord[]; checkpoints: Checkpoint[] } {
  return { records: numbers.map((seq) => record(seq)), checkpoints: [] };
}

const KINDS = `
  tool.call tool.list tool.search resource.read prompt.get code.run window.open window.admit window.close
  admin.server.create admin.role.update admin.sink.delete admin.key.revoke admin.server.reindex
  auth.failure auth.signin auth.signout auth.consent auth.token server.indexed server.down server.up
  sink.behind sink.test audit.prune audit.gap audit.export audit.payload.read audit.payload.erase
  definition.held approval.pending approval.approve approval.reject unheard.of constructor admin`;

const BARE: Partial<AuditRecord> = {
  actor: { id: null, name: 'anonymous', kind: 'anonymous', credential: null, client: null, onBehalfOf: null },
  sourceIp: null,
  via: null,
  server: null,
  tool: null,
  connection: null,
  durationMs: null,
  traceId: null,
};

/** Each kind with each verdict and sort of actor, with all that is optional left out, and with hostile text. */
export function everyRecord(): AuditRecord[] {
  const { actor, target, tool, traceId, sourceIp, detail } = recordSaying(1, HOSTILE);
  const variants: Partial<AuditRecord>[] = [
    { detail: { count: 1 } },
    { ...BARE, decision: 'refused', code: 'policy.denied', outcome: null, detail: { count: { of: 'things' } } },
    { decision: 'refused', code: 'approval.pending', outcome: null, sourceIp: '2001:db8::7' },
    { outcome: 'error', actor: { ...actor, kind: 'user' }, detail: { count: 'many', '': 1, 'a..b': [1, {}] } },
    { outcome: 'withheld', actor: { ...actor, kind: 'operator' }, target: 'roles/dev', window: 'w1' },
    { outcome: 'unknown', actor: { ...actor, kind: 'system' }, target, tool, traceId, sourceIp, detail },
  ];
  const kinds = KINDS.trim().split(/\s+/);
  const all = kinds.flatMap((kind) => variants.map((variant) => ({ ...variant, kind })));
  return all.map((fields, index) => record(index + 1, fields));
}
