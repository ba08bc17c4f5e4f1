import type { Compaction } from '@sluice/contracts';
import { exhaust, newWindowEvent, type Step, type WindowState } from './state.ts';

export function beginGeneration(window: WindowState): Step {
  const began = newWindowEvent('generation', window);
  if (window.stage === 'generation') return { window, events: [began] };
  const exhausted = exhaust(window, { code: 'sealed', reason: 'The window was sealed before generation.' });
  return { ...exhausted, events: [began, ...exhausted.events] };
}

/** Compaction frees tokens, but gives no retrieval back, and an exhausted window stays exhausted. */
export function compact(before: WindowState, { evictedTokens, summaryTokens }: Compaction): Step {
  const tokens = summaryTokens - evictedTokens;
  const window = { ...before, tokens: before.tokens + tokens };
  const reason = `${evictedTokens} tokens were evicted, and a summary of ${summaryTokens} was added.`;
  return { window, events: [newWindowEvent('compacted', window, { tokens, reason })] };
}

export function close(before: WindowState, reason: string | undefined): Step {
  const { window } = exhaust(before, { code: 'closed', reason: reason ?? 'The window was closed.' });
  return { window, events: [newWindowEvent('closed', window, { code: 'closed', reason: reason ?? null })] };
}
