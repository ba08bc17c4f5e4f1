import { AuditActor, AuditRecord } from '@sluice/contracts';

const FIELDS = Object.keys(AuditRecord.shape).filter((field) => field !== 'actor') as (keyof AuditRecord)[];
const ACTOR_FIELDS = Object.keys(AuditActor.shape) as (keyof AuditActor)[];

/** The byte-order mark is what makes Excel read UTF-8. */
export const CSV_HEAD = `\uFEFF${[...FIELDS, ...ACTOR_FIELDS.map((field) => `actor.${field}`)].join()}\r\n`;

export function csvLine(body: string): string {
  const record = JSON.parse(body) as AuditRecord;
  const values = [...FIELDS.map((field) => record[field]), ...ACTOR_FIELDS.map((field) => record.actor[field])];
  return `${values.map(cellOf).join()}\r\n`;
}

/** RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}
