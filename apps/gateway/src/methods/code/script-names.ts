import { plainName, type ToolRef } from '@sluice/catalog';
import { CallerView, pathOf } from '@sluice/policy';

const namesByView = new WeakMap<CallerView, ReadonlyMap<string, string>>();

/** The name under which a client would call what a script calls by the server's own name. It decides nothing. */
export function exposedNameOf(ref: ToolRef, view: CallerView): string {
  let names = namesByView.get(view);
  if (!names) {
    names = new Map([...view.held.values(), ...view.findable].map((tool) => [keyOf(tool), tool.name]));
    namesByView.set(view, names);
  }
  const name = names.get(keyOf(ref));
  if (name !== undefined) return name;
  // Different tools can have the same plain name, and no exposed name has a slash.
  const plain = plainName(ref, true);
  return view.find(plain) ? pathOf(ref) : plain;
}

function keyOf({ server, tool }: ToolRef): string {
  return JSON.stringify([server, tool]);
}
