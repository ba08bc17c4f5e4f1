import type { Transaction } from '@sluice/database';
import type { Draft, Entry } from './records/draft.ts';
import type { WriterSession } from './writer-session.ts';

/** Entries of one tenant that share one inbox row, and one condition. */
export interface InboxPart {
  readonly tenantId: string;
  /** The entries are written only while the tenant is at this version. */
  readonly version: number | undefined;
  readonly entries: Entry[];
}

// Entries are stored as bytes rather than jsonb, which refuses \u0000: one caller's NUL would fail everybody's batch.
function encodeEntries(entries: readonly Entry[]): Buffer<ArrayBuffer> {
  return Buffer.from(JSON.stringify(entries));
}

export function decodeEntries(bytes: Buffer): Entry[] {
  return JSON.parse(bytes.toString()) as Entry[];
}

/** Writes all parts in one statement and one commit. Returns those whose condition failed. */
export async function appendParts<Part extends InboxPart>(sql: Pick<WriterSession, 'query'>, writerId: string, parts: Part[]): Promise<Part[]> {
  const encoded = parts.map((part) => encodeEntries(part.entries));
  let end = 0;
  const { rows } = await sql.query<{ stale: number[] }>({
    name: 'append_audit',
    text: 'SELECT append_audit($1, $2, $3, $4, $5) AS stale',
    values: [
      writerId,
      parts.map((part) => part.tenantId),
      parts.map((part) => part.version),
      encoded.map((bytes) => (end += bytes.length)),
      Buffer.concat(encoded),
    ],
  });
  return rows[0]!.stale.map((position) => parts[position - 1]!);
}

/** Writes records in the caller's transaction, so that they commit with their change or not at all. */
export async function appendInTransaction(tx: Transaction, tenantId: string, drafts: readonly Draft[]): Promise<void> {
  const entries = encodeEntries(drafts.map((draft) => ({ type: 'record', draft })));
  await tx.auditInbox.createMany({ data: { tenantId, entries } });
}
