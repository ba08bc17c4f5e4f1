import { nextTurn } from '@sluice/overload';

/** The client turns a query's rows into objects all at once, which for this many takes a few milliseconds. */
export const PAGE_ROWS = 250;

/** Reads rows a page at a time, in the tenant's turns. `read` gives up to `PAGE_ROWS`, in order, from after a row. */
export async function* pagesOf<Row>(
  tenantId: string,
  read: (last: NoInfer<Row> | undefined) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let last: Row | undefined; ; await nextTurn(tenantId)) {
    const rows: Row[] = await read(last);
    yield rows;
    if (rows.length < PAGE_ROWS) return;
    last = rows.at(-1);
  }
}

export async function allPagesOf<Row>(
  tenantId: string,
  read: (last: NoInfer<Row> | undefined) => Promise<Row[]>,
): Promise<Row[]> {
  const all: Row[] = [];
  for await (const rows of pagesOf<Row>(tenantId, read)) all.push(...rows);
  return all;
}
