import { setFlagsFromString } from 'node:v8';

/** V8 can conclude from a burst that a call's objects live long, and from then on every call lands in the old generation. */
export function tuneHeap(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}
