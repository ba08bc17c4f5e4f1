import { type Draft, newDraft, SYSTEM } from '@sluice/audit';

/** The statement that puts records into a tenant's inbox as a gateway would, for tests that need other times or great numbers. */
export function inboxInsert(tenantId: string, drafts: readonly Partial<Draft>[]): string {
  const entries = drafts.map((draft) => ({
    type: 'record',
    draft: { ...newDraft('tool.call', SYSTEM), outcome: 'ok', ...draft },
  }));
  const hex = Buffer.from(JSON.stringify(entries)).toString('hex');
  return `INSERT INTO audit_inbox (tenant_id, entries) VALUES ('${tenantId}', decode('${hex}', 'hex'))`;
}
