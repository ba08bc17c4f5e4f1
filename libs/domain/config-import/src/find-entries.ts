import { codex } from './formats/codex.ts';
import { mcpServers, projectServers } from './formats/mcp-servers.ts';
import type { Entry, Table } from './formats/model.ts';
import { openCode } from './formats/open-code.ts';
import { registry } from './formats/registry.ts';
import { snippet } from './formats/snippet.ts';
import { vsCode } from './formats/vs-code.ts';
import { zed } from './formats/zed.ts';

const FORMATS = [mcpServers, projectServers, vsCode, openCode, codex, zed, registry];

/** The keys under which clients keep their servers. */
export const SECTIONS = [
  'mcpServers',
  'servers',
  'mcp',
  'mcp.servers',
  'mcp_servers',
  'context_servers',
  'amp.mcpServers',
];

/** Every format is tried, since nothing in a file says whose it is. */
export function findEntries(document: Table): Entry[] {
  const entries = FORMATS.flatMap((format) => format(document));
  return entries.length > 0 ? entries : snippet(document);
}
