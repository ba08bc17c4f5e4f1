import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { effectOf } from '@sluice/catalog';
import { asString, type JsonObject } from '@sluice/protocol';
import type { Searchable, SearchableServer } from '@sluice/tool-search';

export interface LabelledQuery {
  readonly kind: string;
  readonly query: string;
  readonly servers: readonly string[] | 'all';
  /** Every acceptable `server/tool`. Empty when nothing should be returned. */
  readonly gold: readonly string[];
}

export interface SearchData {
  readonly tools: readonly Searchable[];
  readonly servers: readonly SearchableServer[];
  readonly queries: readonly LabelledQuery[];
}

interface Catalog {
  readonly servers: readonly { name: string; tools: readonly (JsonObject & { name: string })[] }[];
}

/** Servers get no description and no aliases, as when an administrator has given only an address. */
export function readSearchData(folder: string): SearchData {
  const catalog = JSON.parse(readFileSync(join(folder, 'catalog.json'), 'utf8')) as Catalog;
  const lines = readFileSync(join(folder, 'queries.jsonl'), 'utf8').split('\n');
  return {
    servers: catalog.servers.map(({ name }) => ({ name, description: '', aliases: [] })),
    tools: catalog.servers.flatMap(({ name: server, tools }) =>
      tools.map((definition) => ({
        name: `${server}__${definition.name}`,
        server,
        tool: definition.name,
        title: asString(definition.title),
        description: asString(definition.description) ?? '',
        effect: effectOf(definition.name, definition),
        variantOf: undefined,
        shownPinned: undefined,
      })),
    ),
    queries: lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as LabelledQuery),
  };
}
