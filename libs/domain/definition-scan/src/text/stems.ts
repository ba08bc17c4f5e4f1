const EMPTY_WORDS = new Set(['this', 'that', 'with', 'from', 'tool', 'user', 'your', 'when', 'them', 'their']);

/** A stem is the first letters of a meaningful word. That is crude, but works for every language with Latin letters. */
export function stemsOf(words: string): string[] {
  const telling = (words.match(/[a-z]{4,}/g) ?? []).filter((word) => !EMPTY_WORDS.has(word));
  return [...new Set(telling.map((word) => word.slice(0, 4)))];
}

export function countStems(sentences: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const stem of sentences.flatMap(stemsOf)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  return counts;
}
