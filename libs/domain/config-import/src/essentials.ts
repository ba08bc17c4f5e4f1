import { findEntries, SECTIONS } from './find-entries.ts';
import { type Table, tableOf } from './formats/model.ts';
import { parseDocument } from './parse-document.ts';

const KEPT = [...SECTIONS, 'inputs', 'mcp.inputs', 'disabledMcpServers'];

/**
 * The file without what has nothing to do with servers. Claude Code's holds its user's account and history too,
 * which can run to many megabytes and should stay on their machine.
 */
export function essentialsOf(file: string): string {
  const document = parseDocument(file);
  const projects = Object.entries(tableOf(document.projects)).map(([folder, each]) => [folder, pick(tableOf(each))]);
  const kept = {
    ...pick(document),
    settings: pick(tableOf(document.settings)),
    projects: Object.fromEntries(projects),
  };
  return findEntries(kept).length > 0 ? JSON.stringify(kept) : file;
}

function pick(table: Table): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => KEPT.includes(key)));
}
