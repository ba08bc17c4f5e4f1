import { type Entry, isTable, type Table } from './model.ts';
import { entriesOf } from './server-table.ts';

/** OpenCode has its servers right under `mcp`, where VS Code and Gemini CLI have settings. */
export function openCode(document: Table): Entry[] {
  return entriesOf(document.mcp).filter(({ name, fields }) => name !== 'servers' && isTable(fields));
}
