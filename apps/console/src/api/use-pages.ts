import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { ListPage } from './use-list.ts';

/** A list that may be too long to fetch whole: its first page, and more on demand. */
export function usePages<Item>(
  key: readonly unknown[],
  read: (cursor: string | undefined, signal: AbortSignal) => Promise<{ data?: ListPage<Item> }>,
  { refetchInterval, keepsPrevious }: { refetchInterval?: number; keepsPrevious?: boolean } = {},
) {
  return useInfiniteQuery({
    queryKey: ['pages', ...key],
    queryFn: async ({ pageParam, signal }) => (await read(pageParam, signal)).data!,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchInterval,
    placeholderData: keepsPrevious ? keepPreviousData : undefined,
  });
}
