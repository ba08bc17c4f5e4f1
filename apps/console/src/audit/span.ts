/** An unbroken run of the records that match, newest first. */
export interface Span<Item> {
  readonly items: readonly Item[];
  readonly hasOlder: boolean;
}

export const PAGE_RECORDS = 50;
export const SHOWN_RECORDS = 500;

export function withNewer<Item>(span: Span<Item>, newer: Span<Item>): Span<Item> {
  // More records came than one page holds, so joining the two spans would hide a gap.
  if (newer.hasOlder) return newer;
  const items = [...newer.items, ...span.items];
  return { items: items.slice(0, SHOWN_RECORDS), hasOlder: span.hasOlder || items.length > SHOWN_RECORDS };
}

export function withOlder<Item>(span: Span<Item>, older: Span<Item>): Span<Item> {
  return { items: [...span.items, ...older.items].slice(-SHOWN_RECORDS), hasOlder: older.hasOlder };
}
