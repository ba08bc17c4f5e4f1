import type { Pausable } from '@sluice/catalog';
import { LIMITS } from '@sluice/contracts';
import { distance } from 'fastest-levenshtein';

const MAX_COMPARED = 128;

/** The closest other names, best first. A name given without its server's prefix is as close as the bare name is. */
export function* nearestNames(asked: string, tools: readonly { name: string; tool: string }[]): Pausable<string[]> {
  const wanted = asked.slice(0, MAX_COMPARED).toLowerCase();
  const nearest: { name: string; gap: number }[] = [];
  for (const { name, tool } of tools) {
    yield;
    if (name === asked) continue;
    const gap = Math.min(distance(wanted, name.toLowerCase()), distance(wanted, tool.toLowerCase()));
    if (gap >= (nearest[LIMITS.suggestions - 1]?.gap ?? Infinity)) continue;
    nearest.splice(nearest.findLastIndex((other) => other.gap <= gap) + 1, 0, { name, gap });
    nearest.splice(LIMITS.suggestions);
  }
  return nearest.map(({ name }) => name);
}
