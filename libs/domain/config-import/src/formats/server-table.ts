import { type Entry, isTable, listOf, tableOf, textOf } from './model.ts';

/** Servers by their names, or a list in which each has a `name`. */
export function entriesOf(section: unknown): Entry[] {
  if (isTable(section)) return Object.entries(section).map(([name, fields]) => ({ name, fields }));
  return listOf(section).map((fields, at) => ({ name: textOf(tableOf(fields).name) ?? `server-${at + 1}`, fields }));
}
