import type { FrozenCode, WindowEvent, WindowSpec } from '@sluice/contracts';

export interface Freeze {
  readonly code: FrozenCode;
  readonly reason: string;
}

/** All that a decision about a window needs. */
export interface WindowState extends Pick<WindowSpec, 'stage' | 'maxTokens' | 'maxRetrievals' | 'onOverflow'> {
  readonly tokens: number;
  readonly retrievals: number;
  readonly frozen: Freeze | undefined;
  /** Closed or sealed, which `frozen` doesn't say if it had another reason first. */
  readonly ended: boolean;
}

export type Happening = Pick<WindowEvent, 'kind' | 'label' | 'tokens' | 'total' | 'code' | 'reason'>;

/** A window after a change, and what its timeline gains. */
export interface Step {
  readonly window: WindowState;
  readonly events: readonly Happening[];
  readonly refusal?: Freeze;
}

export function happening(kind: Happening['kind'], window: WindowState, more: Partial<Happening> = {}): Happening {
  return { kind, label: null, tokens: 0, total: window.tokens, code: null, reason: null, ...more };
}

/** The first reason stays. */
export function freeze(window: WindowState, frozen: Freeze): Step {
  if (window.frozen) return { window, events: [] };
  return { window: { ...window, frozen }, events: [happening('frozen', window, frozen)] };
}
