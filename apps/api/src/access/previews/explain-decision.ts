import type { DecisionQuestion, Explanation, Reason } from '@sluice/contracts';
import { explain, findFreeze, pathOf, toolsAt } from '@sluice/policy';
import type { Viewer } from '@sluice/tool-lists';

const UNKNOWN: Reason = {
  code: 'tool.unknown',
  message: 'No server offers a tool of this name. It may have been removed, or wait for review.',
};
const HELD: Reason = {
  code: 'tool.held',
  message: 'The tool has changed. It is suspended until that is approved, or until its variant is mended.',
};
const DISABLED: Reason = {
  code: 'principal.disabled',
  message: 'The principal is disabled, so none of its keys work.',
};

export function explainDecision(
  { snapshot: { catalog, freezes }, view, disabled }: Viewer & { readonly disabled: boolean },
  { principal, tool: asked }: DecisionQuestion,
): Explanation {
  // An endpoint may know a tool by another name, and that one comes first.
  const tool = [...toolsAt(catalog, view.endpoint), ...catalog.tools].find(
    (each) => each.name === asked || pathOf(each) === asked,
  );
  const explanation = tool ? explain(view.access, view.endpoint, tool) : { allowed: false, reasons: [UNKNOWN] };
  const stops = [...(disabled ? [DISABLED] : []), ...(tool && view.held.has(tool.name) ? [HELD] : [])];
  const freeze =
    tool && findFreeze(freezes, { actors: [principal], server: tool.server, writes: tool.effect !== 'read' });
  if (freeze) stops.push({ code: 'freeze.holds', message: `The ${freeze.of} is frozen: ${freeze.reason}` });
  if (stops.length === 0) return explanation;
  return { allowed: false, reasons: [...stops, ...(explanation.allowed ? [] : explanation.reasons)] };
}
