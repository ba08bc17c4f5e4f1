import { type Entry, type Input, listOf, type Table, tableOf, textOf } from './model.ts';
import { entriesOf } from './server-table.ts';

/** `mcp.json`, or the same under `mcp` in `settings.json`, which a workspace file holds under `settings`. */
export function vsCode(document: Table): Entry[] {
  const inSettings = [document, tableOf(document.settings)].flatMap((settings) => [
    tableOf(settings.mcp),
    { servers: settings['mcp.servers'], inputs: settings['mcp.inputs'] },
  ]);
  return [document, ...inSettings].flatMap((section) => {
    const inputs = new Map(listOf(section.inputs).map(tableOf).map(readInput));
    return entriesOf(section.servers).map((entry) => ({ ...entry, inputs }));
  });
}

function readInput(input: Table): [string, Input] {
  return [textOf(input.id) ?? '', { description: textOf(input.description), default: textOf(input.default) }];
}
