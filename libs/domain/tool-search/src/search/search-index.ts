import { compareText } from '@sluice/protocol';
import { chooseApps } from './apps/choose-apps.ts';
import { ConnectedApps } from './apps/connected-apps.ts';
import { Postings } from './indexing/postings.ts';
import type { Searchable, SearchableServer, SearchRequest, SearchResult } from './indexing/types.ts';
import { parseQuery } from './query/parse-query.ts';
import { rankDefault } from './rankers/default.ts';
import { rankRegex } from './rankers/regex.ts';
import { StrictRanker } from './rankers/strict.ts';

/** All that the index knows, the weights of words included, comes from the tools that it was given. */
export class SearchIndex<Tool extends Searchable> {
  /** The tools are sorted by name, so that a tool's position breaks ties. */
  private readonly tools: readonly Tool[];
  private readonly apps: ConnectedApps;
  private postings: Postings<Tool> | undefined;
  private strict: StrictRanker<Tool> | undefined;

  constructor(tools: readonly Tool[], servers: readonly SearchableServer[]) {
    this.tools = tools.toSorted((a, b) => compareText(a.name, b.name));
    this.apps = new ConnectedApps(servers);
  }

  search(request: SearchRequest<Tool>): SearchResult<Tool> {
    const { server, ranker } = request;
    const within = server === undefined ? undefined : this.apps.named(server);
    if (within?.size === 0) return { hits: [], unmatched: [], absentApp: server };

    if (ranker === 'regex') return rankRegex(this.tools, request, within);
    if (ranker === 'strict') return (this.strict ??= new StrictRanker(this.tools)).rank(request, within);

    const postings = (this.postings ??= new Postings(this.tools));
    const query = parseQuery(request.query);
    return rankDefault(postings, query, chooseApps(query, this.apps, postings, within), request);
  }
}
