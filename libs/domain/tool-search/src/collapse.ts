import type { CatalogTool, Pausable } from '@sluice/catalog';
import type { EndpointSpec, TenantSettings } from '@sluice/contracts';

type Thresholds = Pick<TenantSettings, 'collapseAboveTools' | 'collapseAboveTokens'>;

/** Whether a caller's connected tools go behind the meta-tools. It would otherwise be shown them after Sluice's `own`. */
export function* collapsing(
  own: readonly { readonly tokens: number }[],
  connected: readonly CatalogTool[],
  thresholds: Thresholds,
  mode: EndpointSpec['collapse'] = 'auto',
): Pausable<boolean> {
  if (mode !== 'auto') return mode === 'always';
  if (own.length + connected.length > thresholds.collapseAboveTools) return true;
  let tokens = own.reduce((sum, tool) => sum + tool.tokens, 0);
  for (const tool of connected) {
    // Counting is costly, so it stops at the threshold.
    if (tokens > thresholds.collapseAboveTokens) break;
    tokens += yield* tool.countingTokens();
  }
  return tokens > thresholds.collapseAboveTokens;
}
