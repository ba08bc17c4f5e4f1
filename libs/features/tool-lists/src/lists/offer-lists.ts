import type { CallerView } from '@sluice/policy';
import { stringifyJson } from '@sluice/protocol';
import type { Viewer } from './viewer.ts';
import { WireList } from './wire-list.ts';

export type OfferKind = 'prompt' | 'resource' | 'template';

const lists = new WeakMap<CallerView, Partial<Record<OfferKind, WireList>>>();

/** A caller's list of prompts, of resources or of templates. */
export function offerListOf({ snapshot, view }: Viewer, kind: OfferKind): WireList {
  const known = lists.get(view) ?? {};
  lists.set(view, known);
  return (known[kind] ??= new WireList(snapshot.id, function* () {
    for (const entry of view.resourcesAndPrompts.shown(kind)) yield stringifyJson(entry);
  }));
}
