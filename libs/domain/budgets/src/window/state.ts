import type { FrozenCode, WindowEvent, WindowSpec } from '@sluice/contracts';

export interface Exhaustion {
  readonly code: FrozenCode;
  readonly reason: string;
}

/** All that a decision about a window needs. */
export interface WindowState extends Pick<WindowSpec, 'stage' | 'maxTokens' | 'maxRetrievals' | 'onOverflow'> {
  readonly tokens: number;
  readonly retrievals: number;
  readonly exhausted: Exhaustion | undefined;
  /** Whether the window was closed or its generation began. An earlier reason for its exhaustion would hide that. */
  readonly ended: boolean;
}

export type NewWindowEvent = Pick<WindowEvent, 'kind' | 'label' | 'tokens' | 'total' | 'code' | 'reason'>;

export interface Step {
  readonly window: WindowState;
  readonly events: readonly NewWindowEvent[];
  readonly refusal?: Exhaustion;
}

export function newWindowEvent(
  kind: NewWindowEvent['kind'],
  window: WindowState,
  more: Partial<NewWindowEvent> = {},
): NewWindowEvent {
  return { kind, label: null, tokens: 0, total: window.tokens, code: null, reason: null, ...more };
}

/** A window that is already exhausted keeps its first reason. */
export function exhaust(window: WindowState, exhaustion: Exhaustion): Step {
  if (window.exhausted) return { window, events: [] };
  return { window: { ...window, exhausted: exhaustion }, events: [newWindowEvent('frozen', window, exhaustion)] };
}
