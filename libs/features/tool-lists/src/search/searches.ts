import { Injectable } from '@nestjs/common';
import { type CatalogTool, filtering, isForAppsOnly, Once, type Pausable } from '@sluice/catalog';
import { inSlices, nextTurn } from '@sluice/overload';
import type { CallerView } from '@sluice/policy';
import {
  answeringSearch,
  DEFAULT_SEARCH_LIMIT,
  type Detail,
  type SearchAnswer,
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

@Injectable()
export class Searches {
  /** One index for each view, so that even a word's weight tells nothing of tools that the caller can't see. */
  private readonly indexes = new WeakMap<CallerView, Once<SearchIndex<CatalogTool>>>();

  constructor(private readonly similarities: Similarities) {}

  /** Throws `BadPattern` for a regular expression that can't be used. */
  async search(viewer: Viewer, args: SearchArguments): Promise<Found> {
    const { view, snapshot } = viewer;
    const { query, limit = DEFAULT_SEARCH_LIMIT, detail = 'summary' } = args;
    const chosen = args.regex ? 'regex' : (view.endpoint?.spec.ranker ?? snapshot.settings.ranker);
    const similarity = chosen === 'hybrid' ? await this.similarities.to(query, view.findable, snapshot) : undefined;
    const ranker = chosen === 'hybrid' ? 'default' : chosen;
    const unlisted = await listingOf(viewer).searches();
    // A batch's searches arrive together, and each would otherwise begin with a slice of its own.
    await nextTurn(snapshot.id);
    const index = await inSlices(snapshot.id, this.indexOf(viewer).get());
    const request = { query, limit, server: args.server || undefined, ranker, similarity } as const;
    const result = await inSlices(snapshot.id, index.searching(request));
    return {
      ranker: similarity ? 'hybrid' : ranker,
      hits: result.hits,
      answer: await inSlices(
        snapshot.id,
        answeringSearch(result, detail, {
          query,
          unlisted,
          connected: [...view.findableServers],
          unconnected: [...view.unconnected],
          scopeNeededBy: ({ name }) => view.beyondScope.get(name)?.scope,
        }),
      ),
    };
  }

  private indexOf({ view, snapshot: { servers } }: Viewer): Once<SearchIndex<CatalogTool>> {
    let index = this.indexes.get(view);
    if (!index) this.indexes.set(view, (index = new Once(() => indexing(view, servers))));
    return index;
  }
}

function* indexing(view: CallerView, servers: Viewer['snapshot']['servers']): Pausable<SearchIndex<CatalogTool>> {
  const named = [...view.findableServers].map((name) => {
    const { description, aliases } = servers.get(name)!.options;
    return { name, description, aliases };
  });
  return new SearchIndex(yield* filtering(view.findable, ({ definition }) => !isForAppsOnly(definition.body)), named);
}
