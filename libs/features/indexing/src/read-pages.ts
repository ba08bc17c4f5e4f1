import { hash } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import { type ExchangeOptions, isEmptyCursor, type Route, UpstreamFailure } from '@sluice/mcp-client';
import { asNumber, RPC_ERROR, stringifyJson } from '@sluice/protocol';
import type { ListingReader } from './reading/listing-reader.ts';
import type { Entries, List } from './reading/read-entries.ts';

/** A server that filters after paging has empty pages, but after this many it is only counting up. */
const STALE_PAGES = 100;

export interface ListingOptions extends ExchangeOptions {
  readonly reader: ListingReader;
}

export interface Page extends Pick<Entries, 'served' | 'faults'> {
  readonly ttlMs: number | undefined;
}

/**
 * Every page of a list, or a failure: a part of a list must never pass for the whole. A list whose pages go round, or
 * that has no last page, is whole once they bring nothing new. A cursor that repeats while they do is followed.
 */
export async function* readPages(
  route: Route,
  list: List,
  options: ListingOptions,
  warn: (warning: string) => void,
): AsyncGenerator<Page> {
  const { method } = list;
  const deadlineMs = performance.now() + LIMITS.listingTimeoutMs;
  const [cursors, contents] = [new Set<string>(), new Set<string>()];
  let cursor: unknown;
  let [wasEmpty, stalePages] = [false, 0];

  for (let count = 1; ; count++) {
    const { reply, entries } = await options.reader.page(route, list, cursor, options);
    const { result, error } = reply;
    if (error?.code === RPC_ERROR.methodNotFound && list.isOptional && count === 1) return;
    // An empty cursor is a cursor. But some servers mean "the end" by it, and then refuse it or begin again.
    if (error && isEmptyCursor(cursor, route)) return;
    if (error) throw unusable(`The server answered ${method} with error ${error.code}: ${error.message}`);

    if (!entries) throw unusable(`The answer to ${method} has no array of ${list.field}.`);

    const isStale = !entries.identity || !addDigest(contents, entries.identity);
    stalePages = isStale ? stalePages + 1 : 0;
    yield { ...(isStale ? { served: [], faults: [] } : entries), ttlMs: asNumber(result.ttlMs) };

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

/** False if the value was there already. */
function addDigest(seen: Set<string>, value: unknown): boolean {
  return seen.size < seen.add(hash('sha256', stringifyJson(value))).size;
}

export function unusable(message: string): UpstreamFailure {
  return new UpstreamFailure('malformed', message, false);
}
