import { type Page, type PageQuery, Problem } from '@sluice/contracts';

// A cursor is the key of the last item, so a page is right whatever is added or removed before it.

/** The key after which the page starts, or the empty string. */
export function keyAfter({ cursor }: PageQuery, shape = /^[^\0]*$/): string {
  if (!cursor) return '';
  const key = Buffer.from(cursor, 'base64url').toString();
  if (Buffer.from(key).toString('base64url') !== cursor || !shape.test(key)) {
    throw Problem.at('cursor', 'request.invalid', "Give an earlier page's nextCursor.");
  }
  return key;
}

export function idAfter(query: PageQuery): string {
  return keyAfter(query, /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/) || '00000000-0000-0000-0000-000000000000';
}

/** `rows` must have been read with one more than the limit, which tells whether a page follows. */
export function toPage<Row, Item>(
  rows: readonly Row[],
  { limit }: PageQuery,
  keyOf: (row: Row) => string,
  present: (row: Row) => Item,
): Page<Item> {
  const nextCursor = rows.length > limit ? Buffer.from(keyOf(rows[limit - 1]!)).toString('base64url') : null;
  return { items: rows.slice(0, limit).map(present), nextCursor };
}

/** The arguments of a Prisma query for one page of a tenant's named things. */
export function byName(tenantId: string, query: PageQuery) {
  return {
    where: { tenantId, name: { gt: keyAfter(query) } },
    orderBy: { name: 'asc' },
    take: query.limit + 1,
  } as const;
}

export function nameOf(row: { readonly name: string }): string {
  return row.name;
}
