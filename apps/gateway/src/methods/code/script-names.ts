import { plainName, type ToolRef } from '@sluice/catalog';
import { type CallerView, pathOf } from '@sluice/policy';

/** The name under which a client would call what a script calls by the server's own name. It decides nothing. */
export function exposedNameOf(ref: ToolRef, view: CallerView): string {
  const isIt = (each: ToolRef | undefined) => each?.tool === ref.tool && each.server === ref.server;
  const plain = plainName(ref, true);
  if (isIt(view.find(plain))) return plain;
  const found = view.findable.find(isIt) ?? [...view.held.values()].find(isIt);
  // Different tools can have the same plain name, and no exposed name has a slash.
  return found?.name ?? (view.find(plain) ? pathOf(ref) : plain);
}
