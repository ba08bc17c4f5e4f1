import type { Effect, OverrideSpec } from '@sluice/contracts';
import { countTokens } from '@sluice/ledger';
import { compareText, type JsonObject, stringifyJson } from '@sluice/protocol';
import type { Definition } from './definition.ts';
import { mendDefinition } from './display/mend-definition.ts';
import { simplifySchema } from './display/simplify-schema.ts';
import { effectOf } from './effect.ts';
import { exposedNames, type ToolRef } from './exposed-names.ts';

/** What access is decided on. */
export interface ToolFacts extends ToolRef {
  readonly effect: Effect;
  /** Whether an administrator vouches for the tool's server. */
  readonly audited: boolean;
}

export interface RemovedTool extends ToolFacts {
  readonly name: string;
}

interface ToolSource {
  readonly server: string;
  readonly audited: boolean;
  readonly definition: Definition;
  readonly override: OverrideSpec;
}

/** A tool under the name that clients see, with its administrator's overrides. */
export class CatalogTool implements ToolFacts {
  readonly server: string;
  readonly tool: string;
  readonly audited: boolean;
  readonly effect: Effect;
  readonly disabled: boolean;
  readonly definition: Definition;
  #shown: JsonObject | undefined;
  #json: string | undefined;
  #tokens: number | undefined;

  constructor(
    readonly name: string,
    private readonly source: ToolSource,
    private readonly simplified = true,
  ) {
    this.server = source.server;
    this.tool = source.definition.tool;
    this.audited = source.audited;
    this.definition = source.definition;
    this.effect = source.override.effect ?? effectOf(this.tool, source.definition.body);
    this.disabled = source.override.disabled ?? false;
  }

  /** The definition as a model sees it. */
  get shown(): JsonObject {
    if (!this.#shown) {
      const { name: _name, ...rest } = mendDefinition(this.definition.body);
      const { description = rest.description } = this.source.override;
      const shown = { name: this.name, ...rest, ...(description !== undefined && { description }) };
      this.#shown = this.simplified ? simplifySchema(shown) : shown;
    }
    return this.#shown;
  }

  get json(): string {
    return (this.#json ??= stringifyJson(this.shown));
  }

  get tokens(): number {
    return (this.#tokens ??= countTokens(this.json));
  }

  /** For an endpoint without prefixes, which shows tools as their servers list them. */
  unprefixed(name: string): CatalogTool {
    return new CatalogTool(name, this.source, false);
  }
}

export interface ServerCatalog {
  readonly server: string;
  readonly audited: boolean;
  readonly definitions: readonly Definition[];
  readonly overrides: ReadonlyMap<string, OverrideSpec>;
}

/** A server's tools, in order of name. Server names hold no underscore, so those of two servers can't collide. */
export function toolsOfServer(catalog: ServerCatalog, maxNameLength: number): CatalogTool[] {
  const { server, audited, definitions, overrides } = catalog;
  const refs = definitions.map(({ tool }) => ({ server, tool }));
  const names = exposedNames(refs, { prefix: true, maxLength: maxNameLength });
  return definitions
    .map((definition, index) => {
      const override = overrides.get(definition.tool) ?? {};
      return new CatalogTool(names[index]!, { server, audited, definition, override });
    })
    .toSorted((a, b) => compareText(a.name, b.name));
}
