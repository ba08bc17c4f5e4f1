import type { Candidate, Candidates } from '@sluice/contracts';
import { type Exhaustion, exhaust, newWindowEvent, type Step, type WindowState } from './state.ts';

/** Reserves and settles at once, for content whose size is already known, such as a harness's own document. */
export function admit(window: WindowState, candidate: Candidate): Step {
  const reserved = reserve(window, candidate, 1);
  return reserved.refusal ? reserved : settle(reserved.window, candidate, 1);
}

/** The retrieval is taken before the dispatch, so that parallel calls can't pass the cap between them. */
export function reserve(window: WindowState, candidate: Candidate, retrievals: number): Step {
  if (window.exhausted) return refuse(window, candidate, window.exhausted);
  if (window.retrievals + retrievals <= window.maxRetrievals)
    return { window: { ...window, retrievals: window.retrievals + retrievals }, events: [] };
  const reason = `The retrieval cap of ${window.maxRetrievals} is reached.`;
  return refuseAndExhaust(window, candidate, { code: 'retrievals', reason });
}

/** Charges a reservation once its size is known. A refused candidate gives its retrieval back. */
export function settle(window: WindowState, candidate: Candidate, retrievals: number): Step {
  const { label, tokens } = candidate;
  const released = release(window, retrievals).window;
  // A call that was within the cap is not undone by a later one that passed it.
  if (window.exhausted && (window.ended || window.exhausted.code !== 'retrievals'))
    return refuse(released, candidate, window.exhausted);

  const left = window.maxTokens - window.tokens;
  if (tokens > left) {
    const reason = `The token budget of ${window.maxTokens} had ${left} left, and ${tokens} were needed.`;
    return (window.onOverflow === 'refuse' ? refuse : refuseAndExhaust)(released, candidate, {
      code: 'tokens',
      reason,
    });
  }
  const charged = { ...window, tokens: window.tokens + tokens };
  return { window: charged, events: [newWindowEvent('admitted', charged, { label, tokens })] };
}

export function release(window: WindowState, retrievals: number): Step {
  return { window: { ...window, retrievals: window.retrievals - retrievals }, events: [] };
}

/** Admits candidates until one is refused: in order or, with `keep`, the best first. */
export function admitAll(before: WindowState, { candidates, keep }: Candidates): Step & { skipped: Candidate[] } {
  const chosen = keep === undefined ? candidates : candidates.toSorted(byScore).slice(0, keep);
  const skipped = new Set(candidates);
  const events = [];
  let step: Step = { window: before, events: [] };
  for (const candidate of chosen) {
    step = admit(step.window, candidate);
    events.push(...step.events);
    skipped.delete(candidate);
    if (step.refusal) break;
  }
  return { ...step, events, skipped: [...skipped] };
}

function byScore({ score: a = -Number.MAX_VALUE }: Candidate, { score: b = -Number.MAX_VALUE }: Candidate): number {
  return b - a;
}

function refuse(window: WindowState, { label, tokens }: Candidate, refusal: Exhaustion): Step {
  return { window, events: [newWindowEvent('refused', window, { label, tokens, ...refusal })], refusal };
}

function refuseAndExhaust(window: WindowState, candidate: Candidate, refusal: Exhaustion): Step {
  const exhausted = exhaust(window, refusal);
  return { ...exhausted, events: [...refuse(window, candidate, refusal).events, ...exhausted.events], refusal };
}
