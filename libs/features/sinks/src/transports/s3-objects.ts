import { hash } from 'node:crypto';
import type { AuditRecord, SinkFormat, SinkTarget } from '@sluice/contracts';
import { formatLine, type SinkEvent } from '../formats/index.ts';
import type { Batch } from './transport.ts';

export interface S3Object {
  readonly key: string;
  readonly text: string;
}

/** Only what ends in `.ndjson.gz` is read by `sluice audit verify`. */
const ENDINGS: Record<SinkFormat, string> = { native: 'ndjson.gz', ocsf: 'ocsf.json.gz', cef: 'cef.gz' };

/**
 * Makes one object of each run of records that share a date. It stands between a checkpoint before its first record and one at
 * its last, so it verifies by itself, wherever the sink began and whichever days the bucket has let expire.
 */
export function toObjects({ records, checkpoints, sign }: Batch, { format, filter }: SinkTarget<'s3'>): S3Object[] {
  const textOf = (events: readonly SinkEvent[]) => events.map((event) => `${formatLine(event, format)}\n`).join('');
  return byDate(records).map((run) => {
    const [first, last] = [run[0]!, run.at(-1)!];
    // A later tenant may take a deleted one's name, and has a chain of its own.
    const folder = `${first.tenant}-${first.tenantId.slice(0, 8)}`;
    // Query engines pass over a name that begins with an underscore.
    if (!sign) return { key: `${folder}/_test.gz`, text: textOf(run) };

    const events = filter
      ? [...run, ...(last === records.at(-1) ? checkpoints : [])]
      : [...(first.seq > 1 ? [sign({ seq: first.seq - 1, hash: first.prevHash })] : []), ...run, sign(last)];
    // A repeated batch takes the place of its first copy. Other records under the same numbers, as after a restore, never do.
    const digest = hash('sha256', run.map((record) => record.hash).join()).slice(0, 12);
    const name = `${padded(first.seq)}-${padded(last.seq)}-${digest}.${ENDINGS[format]}`;
    return { key: `${folder}/${dateOf(first).replaceAll('-', '/')}/${name}`, text: textOf(events) };
  });
}

function byDate(records: readonly AuditRecord[]): AuditRecord[][] {
  const runs: AuditRecord[][] = [];
  for (const record of records) {
    const run = runs.at(-1);
    if (run && dateOf(run[0]!) === dateOf(record)) run.push(record);
    else runs.push([record]);
  }
  return runs;
}

function dateOf({ time }: AuditRecord): string {
  return time.slice(0, 10);
}

function padded(seq: number): string {
  return String(seq).padStart(16, '0');
}
