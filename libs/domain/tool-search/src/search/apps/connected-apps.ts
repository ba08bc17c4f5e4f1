import type { SearchableServer } from '../indexing/types.ts';
import { CONNECTORS, EVERYDAY_CONNECTORS, OTHER_NAMES, SUITES } from '../vocabulary/connectors.ts';
import { isEnglish } from '../vocabulary/dictionary.ts';
import { compact, setOf, wordsOf } from '../vocabulary/terms.ts';

const NO_APP = setOf('google microsoft ms com io ai mcp api server prod dev eu us');
const NONE: ReadonlySet<string> = new Set();

export class ConnectedApps {
  private readonly servers = new Map<string, Set<string>>();
  private readonly exact: ReadonlySet<string>;
  private readonly aliases = new Set<string>();

  constructor(servers: readonly SearchableServer[]) {
    this.exact = new Set(servers.map(({ name }) => name));
    for (const server of servers) {
      for (const alias of server.aliases) this.aliases.add(compact(alias));
      for (const key of keysOf(server)) this.servers.set(key, (this.servers.get(key) ?? new Set()).add(server.name));
    }
  }

  /** Finds the servers that a search's `server` argument means. */
  named(name: string): ReadonlySet<string> {
    return this.exact.has(name) ? new Set([name]) : this.called(compact(name));
  }

  called(key: string): ReadonlySet<string> {
    return this.servers.get(key) ?? NONE;
  }

  /** An administrator gave the alias, so it means the server even if it is an everyday word. */
  isAlias(key: string): boolean {
    return this.aliases.has(key);
  }
}

/** `github-work` and `prod-postgres` are GitHub and PostgreSQL, but `google-calendar` isn't every calendar. */
function keysOf({ name, aliases }: SearchableServer): string[] {
  const words = wordsOf(name);
  const pairs = words.slice(1).map((word, at) => words[at] + word);
  const own = words.filter(
    (word) =>
      !NO_APP.has(word) &&
      (CONNECTORS.has(word) || EVERYDAY_CONNECTORS.has(word) || (word.length > 3 && !isEnglish(word))),
  );
  const keys = [compact(name), ...aliases.map(compact), ...pairs, ...own];
  return keys.flatMap((key) => [
    key,
    ...(OTHER_NAMES.find((names) => names.includes(key)) ?? []),
    ...(SUITES.get(key) ?? []),
  ]);
}
