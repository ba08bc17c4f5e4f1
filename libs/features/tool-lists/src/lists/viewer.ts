import type { CallerView } from '@sluice/policy';
import type { Snapshot } from '@sluice/tenants';

/** Whoever a list or a search is made for: a caller of the gateway, or a principal that an administrator previews. */
export interface Viewer {
  readonly snapshot: Snapshot;
  readonly view: CallerView;
}
