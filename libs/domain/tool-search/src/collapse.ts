import type { EndpointSpec, TenantSettings } from '@sluice/contracts';

type Thresholds = Pick<TenantSettings, 'collapseAboveTools' | 'collapseAboveTokens'>;

/** Whether a caller's connected tools go behind the meta-tools. `tools` is all that it would otherwise be shown. */
export function collapses(
  tools: readonly { readonly tokens: number }[],
  thresholds: Thresholds,
  mode: EndpointSpec['collapse'] = 'auto',
): boolean {
  if (mode !== 'auto') return mode === 'always';
  if (tools.length > thresholds.collapseAboveTools) return true;
  // Counting is costly, so it stops at the threshold.
  let tokens = 0;
  return tools.some((tool) => (tokens += tool.tokens) > thresholds.collapseAboveTokens);
}
