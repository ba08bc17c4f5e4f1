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
  /** Whether the window was closed or its generation began. An earlier reason for its exhaustion would hide that. */
  readonly ended: boolean;
}

export type Happening = Pick<WindowEvent, 'kind' | 'label' | 'tokens' | 'total' | 'code' | 'reason'>;

export interface Step {
  readonly window: WindowState;
  readonly events: readonly Happening[];
  readonly refusal?: Freeze;
}

export function happening(kind: Happening['kind'], window: WindowState, more: Partial<Happening> = {}): Happening {
  return { kind, label: null, tokens: 0, total: window.tokens, code: null, reason: null, ...more };
}

/** A window that is already exhausted keeps its first reason. */
export function freeze(window: WindowState, exhaustion: Freeze): Step {
  if (window.frozen) return { window, events: [] };
  return { window: { ...window, frozen: exhaustion }, events: [happening('frozen', window, exhaustion)] };
}
