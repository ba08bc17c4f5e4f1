// Usage: npm run check:ocsf -- FILE. Checks every kind of event against a compiled OCSF schema.
import { readFileSync } from 'node:fs';
import type { SinkEvent } from '../libs/features/sinks/src/formats/event.ts';
import { formatLine } from '../libs/features/sinks/src/formats/index.ts';
import { checkpoint, everyRecord, record } from '../libs/features/sinks/test/events.ts';
import { faultsOf, type OcsfEvent, type OcsfSchema } from './lib/ocsf-schema.ts';

const [file] = process.argv.slice(2);
if (!file) throw new Error('Give the compiled schema: npm run check:ocsf -- FILE');
const schema = JSON.parse(readFileSync(file, 'utf8')) as OcsfSchema;
const asSent = (event: SinkEvent) => JSON.parse(formatLine(event, 'ocsf')) as OcsfEvent;

const records = everyRecord();
const faults = [...records, checkpoint(1)].flatMap((event) =>
  faultsOf(asSent(event), schema).map((fault) => `${'kind' in event ? event.kind : event.type}: ${fault}`),
);

// A checker that passes everything proves nothing, so each of these must be caught.
const DAMAGE: Record<string, unknown>[] = [
  { time: undefined },
  { time: 'today' },
  { class_uid: 1234 },
  { type_uid: 600301 },
  { severity_id: 42, severity: undefined },
  { status: 'Failure' },
  { invented: 1 },
  { actor: {} },
  { src_endpoint: { ip: 'nowhere' } },
  { status_code: null },
  { resources: { name: 'one' } },
  { trace: { uid: 'without its profile' } },
];
const missed = DAMAGE.filter((damage) => faultsOf({ ...asSent(record(1)), ...damage }, schema).length === 0);

for (const fault of new Set(faults)) console.error(fault);
for (const damage of missed) console.error(`The checker missed a bad ${Object.keys(damage).join(', ')}.`);
const kinds = new Set(records.map(({ kind }) => kind)).size;
console.log(
  `OCSF ${schema.version}: ${records.length} records of ${kinds} kinds and a checkpoint, ${faults.length} faults.`,
);
console.log(`The checker caught ${DAMAGE.length - missed.length} of ${DAMAGE.length} damaged events.`);
process.exitCode = faults.length + missed.length > 0 ? 1 : 0;
