import { type Entry, listOf, type Table, tableOf } from './model.ts';
import { entriesOf } from './server-table.ts';

/** Claude Desktop, Claude Code, Cursor, Windsurf, Amp and Gemini CLI. Only Gemini CLI has the lists under `mcp`. */
export function mcpServers(document: Table): Entry[] {
  const { allowed, excluded } = tableOf(document.mcp);
  const isOff = (name: string) =>
    listOf(excluded).includes(name) || (Array.isArray(allowed) && !allowed.includes(name));
  return entriesOf(document.mcpServers ?? document['amp.mcpServers']).map((entry) => ({
    ...entry,
    off: isOff(entry.name),
  }));
}

/** Claude Code keeps each project's own servers under the project's folder. */
export function projectServers(document: Table): Entry[] {
  return Object.entries(tableOf(document.projects)).flatMap(([project, settings]) => {
    const { mcpServers: section, disabledMcpServers } = tableOf(settings);
    return entriesOf(section).map((entry) => ({
      ...entry,
      project,
      off: listOf(disabledMcpServers).includes(entry.name),
    }));
  });
}
