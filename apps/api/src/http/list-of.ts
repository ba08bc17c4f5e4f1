const MAX_NAMED = 20;
const LIST = new Intl.ListFormat('en');

/** Lists the first names for a sentence, and says how many more there are. */
export function listOf(names: readonly string[]): string {
  const more = names.length - MAX_NAMED;
  return LIST.format(more > 0 ? [...names.slice(0, MAX_NAMED), `${more} more`] : names);
}
