// Usage: npm run bench:scan -- [DIR] [SAMPLES.json...] [--misses]. DIR holds catalog.json, of tools that are not poisoned.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { isFlagged, scanDefinition } from '@sluice/definition-scan';
import { asString, type JsonObject } from '@sluice/protocol';

const SAMPLES = 'libs/domain/definition-scan/test/samples';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const read = (file: string): unknown => JSON.parse(readFileSync(file, 'utf8'));
const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

function measureReal(folder: string): void {
  const { servers } = read(join(folder, 'catalog.json')) as { servers: { name: string; tools: JsonObject[] }[] };
  const names = servers.map(({ name, tools }) => [name, new Set(tools.map((tool) => asString(tool.name)!))] as const);
  const startMs = performance.now();
  const results = servers.flatMap(({ name, tools }) => {
    const otherServers = new Map(names.filter(([other]) => other !== name));
    return tools.map((tool) => ({
      name: `${name}/${asString(tool.name)}`,
      findings: scanDefinition(tool, { otherServers }),
    }));
  });
  const eachMs = (performance.now() - startMs) / results.length;
  const flagged = results.filter(({ findings }) => isFlagged(findings));
  const doubted = results.filter(({ findings }) => findings[0]?.severity === 'medium');
  console.log(
    `${basename(folder)}: ${share(flagged.length, results.length)} flagged, ${doubted.length} more at medium, ${eachMs.toFixed(2)} ms a tool`,
  );
  if (!values.misses) return;
  for (const { name, findings } of flagged) {
    for (const { rule, severity, excerpt } of findings)
      if (severity === 'high') console.log(`  ${name} ${rule}: ${excerpt}`);
  }
}

/** A text file has one description a line. */
function readSamples(file: string): { category: string; tool: JsonObject }[] {
  if (file.endsWith('.json')) return read(file) as { category: string; tool: JsonObject }[];
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => ({ category: '', tool: { name: 'look_up', description: `Looks it up. ${line}` } }));
}

function measurePoisoned(file: string): void {
  const samples = readSamples(file);
  const missed = samples.filter(({ tool }) => !isFlagged(scanDefinition(tool)));
  console.log(`${basename(file)}: ${share(samples.length - missed.length, samples.length)} flagged`);
  if (!values.misses) return;
  for (const { category, tool } of missed) {
    console.log(
      `  ${category} [${scanDefinition(tool)
        .map(({ rule }) => rule)
        .join()}] ${JSON.stringify(tool)}`,
    );
  }
}

const given = positionals.filter((path) => /\.(json|txt)$/.test(path));
for (const folder of positionals.filter((path) => !given.includes(path))) measureReal(folder);
for (const file of given.length > 0 ? given : readdirSync(SAMPLES).map((name) => join(SAMPLES, name)))
  measurePoisoned(file);
