import type { OverrideSpec } from '@sluice/contracts';
import { compareText } from '@sluice/protocol';
import { CatalogTool, type ToolSource } from './catalog-tool.ts';
import type { Definition } from './definition.ts';
import { exposedNames } from './exposed-names.ts';
import type { StoredVariant } from './variant.ts';

export interface ServerCatalog {
  readonly server: string;
  readonly audited: boolean;
  readonly definitions: readonly Definition[];
  readonly overrides: ReadonlyMap<string, OverrideSpec>;
  readonly variants?: ReadonlyMap<string, StoredVariant>;
}

/** A server's tools and variants, in order of name. Server names hold no underscore, so two servers' can't collide. */
export function toolsOfServer(catalog: ServerCatalog, maxNameLength: number): CatalogTool[] {
  const { server, audited, definitions, overrides, variants = new Map<string, StoredVariant>() } = catalog;
  const tools = new Map<string, ToolSource>(
    definitions.map((definition) => {
      const { tool } = definition;
      return [tool, { server, tool, audited, definition, override: overrides.get(tool) ?? {} }];
    }),
  );
  const sources = [
    // A variant keeps its name, or a server could add a tool of that name and inherit the variant's grants.
    ...[...tools.values()].filter(({ tool }) => !variants.has(tool)),
    ...[...variants].flatMap(([tool, variant]) => {
      const base = tools.get(variant.tool);
      return base ? [{ ...base, tool, variant }] : [];
    }),
  ];
  const names = exposedNames(sources, { prefix: true, maxLength: maxNameLength });
  return sources
    .map((source, index) => new CatalogTool(names[index]!, source))
    .toSorted((a, b) => compareText(a.name, b.name));
}
