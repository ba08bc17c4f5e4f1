import { Injectable } from '@nestjs/common';
import { judge } from '@sluice/admission';
import type { CatalogTool } from '@sluice/catalog';
import { BadPattern, DEFAULT_SEARCH_LIMIT, type Detail, searchAnswer, SearchIndex } from '@sluice/discovery';
import type { CallerView } from '@sluice/policy';
import { stringifyJson } from '@sluice/protocol';
import type { Caller } from '../callers/caller.ts';
import { listingOf } from '../lists/listing.ts';
import type { OwnAnswer } from '../own-tools/own-tool.ts';
import { Similarities } from './similarities.ts';

export interface SearchArguments {
  readonly query: string;
  readonly server?: string;
  readonly limit?: number;
  readonly detail?: Detail;
  readonly regex?: boolean;
}

export const STALE_NOTICE =
  "Your client's list of tools is out of date: the tools are now listed directly, and can be called by name. " +
  'execute_tool goes on working until the list is refreshed.';

/** `search_tools` and `get_tool_details`. */
@Injectable()
export class Discovery {
  /** One index for each view, so that even a word's weight tells nothing of tools that the caller can't see. */
  private readonly indexes = new WeakMap<CallerView, SearchIndex<CatalogTool>>();

  constructor(private readonly similarities: Similarities) {}

  async search(caller: Caller, args: SearchArguments): Promise<OwnAnswer> {
    const { view, snapshot } = caller;
    const { query, limit = DEFAULT_SEARCH_LIMIT, detail = 'summary' } = args;
    const chosen = args.regex ? 'regex' : (view.endpoint?.spec.ranker ?? snapshot.settings.ranker);
    const similarity = chosen === 'hybrid' ? await this.similarities.to(query, view.tools, snapshot) : undefined;
    const ranker = chosen === 'hybrid' ? 'default' : chosen;
    try {
      const result = this.indexOf(caller).search({
        query,
        limit,
        server: args.server || undefined,
        ranker,
        similarity,
      });
      return unlessStale(caller, {
        ...searchAnswer(result, detail, [...view.toolCounts.keys()]),
        detail: { ranker: similarity ? 'hybrid' : ranker, tools: result.hits.map(({ tool }) => tool.name) },
      });
    } catch (error) {
      if (error instanceof BadPattern) return { code: 'arguments.invalid', text: error.message };
      throw error;
    }
  }

  details(caller: Caller, names: readonly string[]): OwnAnswer {
    const { view } = caller;
    const asked = [...new Set(names)];
    const tools = asked.flatMap((name) => view.find(name) ?? []);
    // A name that isn't there gets what calling it would get.
    const missing = asked
      .filter((name) => !view.find(name))
      .map((name) => ({ name: name.slice(0, 128), ...judge({ name, arguments: {}, readOnly: false }, view).refusal! }));

    return unlessStale(caller, {
      text: [...tools.map(({ shown }) => stringifyJson(shown)), ...missing.map(({ text }) => text)].join('\n'),
      structured: {
        tools: tools.map(({ shown }) => shown),
        missing: missing.length > 0 ? missing.map(({ name, code, text }) => ({ name, code, text })) : undefined,
      },
      code: tools.length === 0 ? missing[0]?.code : undefined,
      detail: { tools: tools.map(({ name }) => name) },
    });
  }

  private indexOf({ view, snapshot }: Caller): SearchIndex<CatalogTool> {
    let index = this.indexes.get(view);
    if (!index) {
      const servers = [...view.toolCounts.keys()].map((name) => {
        const { description, aliases } = snapshot.servers.get(name)!.options;
        return { name, description, aliases };
      });
      this.indexes.set(view, (index = new SearchIndex(view.tools, servers)));
    }
    return index;
  }
}

function unlessStale(caller: Caller, answer: OwnAnswer): OwnAnswer {
  return listingOf(caller).collapsed
    ? answer
    : { ...answer, code: 'list.stale', text: `${STALE_NOTICE}\n${answer.text}` };
}
