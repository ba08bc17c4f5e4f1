import { hash } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import { exchange, type ExchangeOptions, isEmptyCursor, type Route, UpstreamFailure } from '@sluice/mcp-client';
import { asNumber, asObject, isObject, type JsonObject, RPC_ERROR, stringifyJson } from '@sluice/protocol';

/** A server that filters after paging has empty pages, but after this many it is only counting up. */
const STALE_PAGES = 100;

export interface List {
  readonly method: string;
  /** The field of a result that holds the entries. */
  readonly field: string;
  /** Whether a server may answer that it has no such method. */
  readonly isOptional: boolean;
}

export interface Page {
  readonly entries: readonly unknown[];
  readonly ttlMs: number | undefined;
}

/**
 * Every page of a list, or a failure: a part of a list must never pass for the whole. A list whose pages go round, or
 * that has no last page, is whole once they bring nothing new. A cursor that repeats while they do is followed.
 */
export async function* readPages(
  route: Route,
  list: List,
  options: ExchangeOptions,
  warn: (warning: string) => void,
): AsyncGenerator<Page> {
  const { method } = list;
  const deadlineMs = performance.now() + LIMITS.listingTimeoutMs;
  const [cursors, contents] = [new Set<string>(), new Set<string>()];
  let cursor: unknown;
  let [wasEmpty, stalePages] = [false, 0];

  for (let count = 1; ; count++) {
    const { result, error } = (await exchange(route, method, { cursor }, options)).reply;
    if (error?.code === RPC_ERROR.methodNotFound && list.isOptional && count === 1) return;
    // An empty cursor is a cursor. But some servers mean "the end" by it, and then refuse it or begin again.
    if (error && isEmptyCursor(cursor, route)) return;
    if (error) throw unusable(`The server answered ${method} with error ${error.code}: ${error.message}`);

    const entries = entriesIn(result, list);
    const isStale = entries.length === 0 || !addDigest(contents, entries.map(identityOf));
    stalePages = isStale ? stalePages + 1 : 0;
    yield { entries: isStale ? [] : entries, ttlMs: asNumber(result.ttlMs) };

    wasEmpty ||= isEmptyCursor(cursor, route);
    cursor = result.nextCursor;
    // Some servers count their pages in numbers, and write no next page as 0 or false.
    if (!cursor && cursor !== '') return;
    const isRepeated = !addDigest(cursors, cursor);
    if ((isStale && isRepeated) || stalePages >= STALE_PAGES) {
      if (!wasEmpty) warn(`The pages of ${method} have no end, so they were read until they brought nothing new.`);
      return;
    }
    if (count >= LIMITS.listingPages) throw unusable(`The list has over ${LIMITS.listingPages} pages.`);
    if (performance.now() > deadlineMs) throw unusable(`Listing took over ${LIMITS.listingTimeoutMs / 1000} s.`);
  }
}

// Go writes an empty list as null, and PHP writes one with gaps as an object.
function entriesIn(result: JsonObject, { method, field, isOptional }: List): readonly unknown[] {
  const entries = result[field];
  if (Array.isArray(entries)) return entries;
  if (isObject(entries)) return Object.values(entries);
  if (entries === null || (entries === undefined && isOptional)) return [];
  throw unusable(`The answer to ${method} has no array of ${field}.`);
}

function identityOf(entry: unknown): unknown {
  const { name, uri, uriTemplate } = asObject(entry);
  return [name ?? null, uri ?? uriTemplate ?? null];
}

/** False if the value was there already. */
function addDigest(seen: Set<string>, value: unknown): boolean {
  return seen.size < seen.add(hash('sha256', stringifyJson(value))).size;
}

export function unusable(message: string): UpstreamFailure {
  return new UpstreamFailure('malformed', message, false);
}
