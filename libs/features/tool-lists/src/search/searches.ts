import { Injectable } from '@nestjs/common';
import { type CatalogTool, isForAppsOnly } from '@sluice/catalog';
import type { CallerView } from '@sluice/policy';
import {
  DEFAULT_SEARCH_LIMIT,
  type Detail,
  type SearchAnswer,
  searchAnswer,
  SearchIndex,
  type SearchResult,
} from '@sluice/tool-search';
import { listingOf } from '../lists/listing.ts';
import type { Viewer } from '../lists/viewer.ts';
import { Similarities } from './similarities.ts';

export interface SearchArguments {
  readonly query: string;
  readonly server?: string;
  readonly limit?: number;
  readonly detail?: Detail;
  readonly regex?: boolean;
}

export interface Found {
  /** The ranker that was used: `hybrid` falls back to `default` without embeddings. */
  readonly ranker: 'default' | 'strict' | 'hybrid' | 'regex';
  readonly hits: SearchResult<CatalogTool>['hits'];
  readonly answer: SearchAnswer;
}

function serversOf(view: CallerView): string[] {
  return [...new Set([...view.toolCounts.keys(), ...[...view.beyondScope.values()].map(({ tool }) => tool.server)])];
}

@Injectable()
export class Searches {
  /** One index for each view, so that even a word's weight tells nothing of tools that the caller can't see. */
  private readonly indexes = new WeakMap<CallerView, SearchIndex<CatalogTool>>();

  constructor(private readonly similarities: Similarities) {}

  /** Throws `BadPattern` for a regular expression that can't be used. */
  async search(viewer: Viewer, args: SearchArguments): Promise<Found> {
    const { view, snapshot } = viewer;
    const { query, limit = DEFAULT_SEARCH_LIMIT, detail = 'summary' } = args;
    const chosen = args.regex ? 'regex' : (view.endpoint?.spec.ranker ?? snapshot.settings.ranker);
    const similarity = chosen === 'hybrid' ? await this.similarities.to(query, view.findable, snapshot) : undefined;
    const ranker = chosen === 'hybrid' ? 'default' : chosen;
    const result = this.indexOf(viewer).search({ query, limit, server: args.server || undefined, ranker, similarity });
    return {
      ranker: similarity ? 'hybrid' : ranker,
      hits: result.hits,
      answer: searchAnswer(result, detail, {
        query,
        unlisted: listingOf(viewer).searches,
        connected: serversOf(view),
        unconnected: [...view.unconnected],
        scopeNeededBy: ({ name }) => view.beyondScope.get(name)?.scope,
      }),
    };
  }

  private indexOf({ view, snapshot }: Viewer): SearchIndex<CatalogTool> {
    let index = this.indexes.get(view);
    if (!index) {
      const servers = serversOf(view).map((name) => {
        const { description, aliases } = snapshot.servers.get(name)!.options;
        return { name, description, aliases };
      });
      this.indexes.set(
        view,
        (index = new SearchIndex(
          view.findable.filter(({ definition }) => !isForAppsOnly(definition.body)),
          servers,
        )),
      );
    }
    return index;
  }
}
