// Usage: npm run bench:search -- DIR [--misses]. DIR holds catalog.json and queries.jsonl, or folders that do.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { wordsOfName } from '@sluice/catalog';
import { type Searchable, SearchIndex } from '@sluice/tool-search';
import { plainBm25 } from './lib/plain-bm25.ts';
import { type LabelledQuery, readSearchData, type SearchData } from './lib/search-data.ts';
import { median } from './lib/statistics.ts';

type Search = (query: string) => readonly Searchable[];
type Ranker = (data: Omit<SearchData, 'queries'>) => Search;

const sluice =
  (ranker: 'default' | 'strict'): Ranker =>
  ({ tools, servers }) => {
    const index = new SearchIndex(tools, servers);
    return (query) => index.search({ query, limit: 5, ranker }).hits.map(({ tool }) => tool);
  };
const RANKERS: Record<string, Ranker> = {
  default: sluice('default'),
  strict: sluice('strict'),
  bm25: ({ tools }) => plainBm25(tools),
};

const { positionals, values } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const holdsQueries = (folder: string) => existsSync(join(folder, 'queries.jsonl'));
const folders = positionals
  .filter(existsSync)
  .flatMap((dir) => [dir, ...readdirSync(dir).map((name) => join(dir, name))])
  .filter(holdsQueries);
if (folders.length === 0) {
  console.error('Give a folder with catalog.json and queries.jsonl. docs/search.md has their format.');
  process.exit(2);
}

for (const folder of folders) {
  const data = readSearchData(folder);
  console.log(
    `\n${basename(folder)}: ${data.queries.length} queries, ${data.tools.length} tools. In percent, but for the times.`,
  );
  const columns = Object.entries(RANKERS).map(
    ([name, ranker]) => [name, { ...quality(data, ranker, name), ...speed(data, ranker) }] as const,
  );
  const rows = Object.keys(columns[0]![1]).map(
    (row) => [row, Object.fromEntries(columns.map(([name, figures]) => [name, figures[row]]))] as const,
  );
  console.table(Object.fromEntries(rows.filter(([, figures]) => !Number.isNaN(figures.default))));
}

function quality(data: SearchData, ranker: Ranker, name: string): Record<string, number> {
  const searches = new Map<string, Search>();
  const run = ({ query, servers }: LabelledQuery, without: readonly string[] = []) => {
    const connected = (server: string) => (servers === 'all' || servers.includes(server)) && !without.includes(server);
    const key = JSON.stringify([servers, without]);
    const search =
      searches.get(key) ??
      ranker({
        tools: data.tools.filter(({ server }) => connected(server)),
        servers: data.servers.filter((server) => connected(server.name)),
      });
    if (without.length === 0) searches.set(key, search);
    return search(query).map(({ server, tool }) => `${server}/${tool}`);
  };
  const share = (
    row: string,
    queries: readonly LabelledQuery[],
    holds: (found: string[], query: LabelledQuery) => boolean,
    disconnect = false,
  ) => {
    const held = queries.filter((query) => {
      const found = run(query, disconnect ? namedServers(query) : []);
      if (holds(found, query)) return true;
      if (values.misses && name === 'default')
        console.log(
          `${row} | ${query.query} | ${found.slice(0, 3).join(' ')} | wanted ${query.gold.slice(0, 2).join(' ')}`,
        );
      return false;
    });
    return [row, Math.round((1000 * held.length) / queries.length) / 10] as const;
  };
  const answerable = data.queries.filter(({ gold }) => gold.length > 0);
  const ofKind = (kind: string) => data.queries.filter((query) => query.kind === kind);
  const isEmpty = (found: string[]) => found.length === 0;
  const [, answered] = share(
    'Answered',
    answerable.filter(({ kind }) => kind !== 'paraphrase'),
    (found) => !isEmpty(found),
  );
  return Object.fromEntries([
    share('Right tool first', answerable, (found, { gold }) => gold.includes(found[0]!)),
    share('In the first five', answerable, (found, { gold }) => found.some((tool) => gold.includes(tool))),
    ['Answerable but empty', Math.round(1000 - answered * 10) / 10],
    share('App not connected: empty', ofKind('absent-app'), isEmpty),
    share('No such tool: empty', ofKind('absent-capability'), isEmpty),
    share(
      'Named app disconnected: empty',
      answerable.filter((query) => namedServers(query).length > 0),
      isEmpty,
      true,
    ),
  ]);
}

/** The servers of the right tools, if the query has the name of one: whole, or without its maker or domain. */
function namedServers({ query, gold }: LabelledQuery): string[] {
  const servers = [...new Set(gold.map((tool) => tool.slice(0, tool.indexOf('/'))))];
  const words = wordsOfName(query);
  const said = new Set(words.flatMap((word, at) => [word, word + words[at + 1], word + words[at + 1] + words[at + 2]]));
  const isNamed = (server: string) => said.has(server.replace(/^microsoft-(?!calendar)|-com$/, '').replaceAll('-', ''));
  return servers.some(isNamed) ? servers : [];
}

/** With every server connected, and then with ten copies of each. Rounds alternate, so that both meet the same noise. */
function speed({ tools, servers, queries }: SearchData, ranker: Ranker): Record<string, number> {
  const copies = Array.from({ length: 10 }, (_, copy) => (copy === 0 ? '' : `-${copy}`));
  const searches = [
    ranker({ tools, servers }),
    ranker({
      tools: copies.flatMap((suffix) =>
        tools.map((tool) => ({ ...tool, name: tool.name + suffix, server: tool.server + suffix })),
      ),
      servers: copies.flatMap((suffix) => servers.map((server) => ({ ...server, name: server.name + suffix }))),
    }),
  ];
  const round = () =>
    searches.map((search) =>
      median(
        queries.slice(0, 400).map(({ query }) => {
          const start = performance.now();
          search(query);
          return performance.now() - start;
        }),
      ),
    );
  const rounds = [round(), round(), round(), round()].slice(1);
  const [once, tenfold] = searches.map((_, at) => median(rounds.map((times) => times[at]!)));
  return {
    'Median search, ms': Number(once!.toFixed(2)),
    'Ten times the tools, ratio': Number((tenfold! / once!).toFixed(1)),
  };
}
