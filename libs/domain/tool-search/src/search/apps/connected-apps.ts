import type { Pausable } from '@sluice/catalog';
import type { SearchableServer } from '../indexing/types.ts';
import { CONNECTORS, EVERYDAY_CONNECTORS, OTHER_NAMES, SUITES } from '../vocabulary/connectors.ts';
import { isEnglish } from '../vocabulary/dictionary.ts';
import { compact, setOf, wordsOf } from '../vocabulary/terms.ts';

const NO_APP = setOf('google microsoft ms com io ai mcp api server prod dev eu us');
const NONE: ReadonlySet<string> = new Set();

export class ConnectedApps {
  private readonly servers = new Map<string, Set<string>>();
  private readonly exact = new Set<string>();
  private readonly aliases = new Set<string>();

  static *building(servers: readonly SearchableServer[]): Pausable<ConnectedApps> {
    const apps = new ConnectedApps();
    for (const server of servers) {
      apps.exact.add(server.name);
      for (const alias of server.aliases) apps.aliases.add(compact(alias));
      for (const key of keysOf(server)) apps.servers.set(key, (apps.servers.get(key) ?? new Set()).add(server.name));
      yield;
    }
    return apps;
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
