import { type CatalogTool, mapping, type Pausable } from '@sluice/catalog';
import { countTokens } from '@sluice/tokens';
import { setOf, stem, STOP_WORDS, wordsOf } from './search/vocabulary/terms.ts';
import { PLAIN_VERBS } from './search/vocabulary/verbs.ts';

export interface OutlinedServer {
  readonly name: string;
  readonly aliases: readonly string[];
}

/** A bigger catalog is outlined from an even sample, since its list must not wait for every tool to be read. */
const SAMPLED_TOOLS = 2500;
const DESCRIPTION_LENGTH = 100;
/** A word of a tool's name says more of its server than a word of its description. */
const NAME_WEIGHT = 4;
const MAX_TOPICS = 24;
/** Clients shorten a description at 2,048 characters. */
const MAX_LENGTH = 1750;
const BLAND = setOf(
  'all tool tools mcp api given returns information details based use used one more optional specified',
);

/**
 * Names a caller's servers, each with the words that best tell what it is for, within `maxTokens`. A client that searches
 * descriptions by itself finds `search_tools` by them, and a model learns what there is to search for.
 */
export function* outliningCatalog(
  servers: readonly OutlinedServer[],
  tools: readonly CatalogTool[],
  maxTokens: number,
): Pausable<string> {
  let [tokens, length] = [maxTokens, MAX_LENGTH];
  const fits = (piece: string) => tokens > 0 && (length -= piece.length) >= 0 && (tokens -= countTokens(piece)) >= 0;

  const named = servers.filter(({ name }) => fits(`, ${name}`));
  const topics = yield* topicsOf(named, tools);
  const chosen = topics.map((): string[] => []);
  // The servers take turns, so that a small one is not crowded out by a big one.
  for (let rank = 0; rank < MAX_TOPICS; rank++) {
    for (const [at, { [rank]: topic }] of topics.entries())
      if (topic && fits(rank === 0 ? ` (${topic})` : ` ${topic}`)) chosen[at]!.push(topic);
  }
  // The words come from servers, so they are sorted: in their own order they could spell out a sentence.
  const entries = named.map(({ name }, at) =>
    chosen[at]!.length > 0 ? `${name} (${chosen[at]!.toSorted().join(' ')})` : name,
  );
  const others = servers.length - named.length;
  return [...entries, ...(others > 0 ? [`and ${others} more`] : [])].join(', ');
}

/** Each server's words, best first: its aliases, and then those that are common in its tools and rare in others'. */
function* topicsOf(servers: readonly OutlinedServer[], tools: readonly CatalogTool[]): Pausable<string[][]> {
  const stride = Math.ceil(tools.length / SAMPLED_TOOLS);
  const weights = new Map(servers.map(({ name }) => [name, new Map<string, Term>()]));
  const spread = new Map<string, number>();
  for (const [index, tool] of tools.entries()) {
    const own = weights.get(tool.server);
    if (!own || (index % stride !== 0 && own.size > 0)) continue;
    for (const [root, { word, weight }] of termsOf(tool)) {
      const known = own.get(root);
      if (!known) spread.set(root, (spread.get(root) ?? 0) + 1);
      own.set(root, { word: known?.word ?? word, weight: (known?.weight ?? 0) + weight });
    }
    yield;
  }
  return yield* mapping(servers, ({ name, aliases }) => {
    const said = new Set([name, ...aliases].flatMap(wordsOf).map(stem));
    const ranked = [...weights.get(name)!]
      .filter(([root]) => !said.has(root))
      .map(([root, { word, weight }]) => ({
        word,
        score: Math.sqrt(weight) * Math.log(1 + servers.length / spread.get(root)!),
      }))
      .toSorted((a, b) => b.score - a.score);
    return [...new Set([...aliases.flatMap(wordsOf), ...ranked.map(({ word }) => word)])];
  });
}

interface Term {
  readonly word: string;
  readonly weight: number;
}

const terms = new WeakMap<CatalogTool, ReadonlyMap<string, Term>>();

/** A tool's telling words, by their stems. */
function termsOf(tool: CatalogTool): ReadonlyMap<string, Term> {
  const known = terms.get(tool);
  if (known) return known;
  const { description } = tool;
  const prose = wordsOf(description.slice(0, DESCRIPTION_LENGTH)).slice(
    0,
    description.length > DESCRIPTION_LENGTH ? -1 : undefined,
  );
  const weigh = (words: readonly string[], weight: number) =>
    words.filter(isTelling).map((word) => [stem(word), { word, weight }] as const);
  const found = new Map([...weigh(prose, 1), ...weigh(wordsOf(tool.tool), NAME_WEIGHT)]);
  terms.set(tool, found);
  return found;
}

function isTelling(word: string): boolean {
  return (
    /^\p{L}{2,20}$/u.test(word) && !STOP_WORDS.has(word) && !BLAND.has(word) && !PLAIN_VERBS.has(word.replace(/s$/, ''))
  );
}
