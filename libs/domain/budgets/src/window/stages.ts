import type { Compaction } from '@sluice/contracts';
import { freeze, happening, type Step, type WindowState } from './state.ts';

export function beginGeneration(window: WindowState): Step {
  const began = happening('generation', window);
  if (window.stage === 'generation') return { window, events: [began] };
  const exhausted = freeze(window, { code: 'sealed', reason: 'The window was sealed before generation.' });
  return { ...exhausted, events: [began, ...exhausted.events] };
}

/** Compaction frees tokens, but gives no retrieval back, and an exhausted window stays exhausted. */
export function compact(before: WindowState, { evictedTokens, summaryTokens }: Compaction): Step {
  const tokens = summaryTokens - evictedTokens;
  const window = { ...before, tokens: before.tokens + tokens };
  const reason = `${evictedTokens} tokens were evicted, and a summary of ${summaryTokens} was added.`;
  return { window, events: [happening('compacted', window, { tokens, reason })] };
}

export function close(before: WindowState, reason: string | undefined): Step {
  const { window } = freeze(before, { code: 'closed', reason: reason ?? 'The window was closed.' });
  return { window, events: [happening('closed', window, { code: 'closed', reason: reason ?? null })] };
}
