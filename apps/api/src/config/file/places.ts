import { isObject, type JsonObject } from '@sluice/protocol';

export type Path = readonly string[];

/** Fills a name in for each `*` of a place, such as `servers.*`. */
export function pathOf(place: string, names: readonly string[]): Path {
  let next = 0;
  return place.split('.').map((step) => (step === '*' ? names[next++]! : step));
}

export function findAt(value: unknown, place: string): { names: string[]; path: Path; value: unknown }[] {
  let found = [{ names: [] as string[], value }];
  for (const step of place.split('.')) {
    found = found.flatMap(({ names, value: parent }) =>
      Object.entries(isContainer(parent) ? parent : {})
        .filter(([key, child]) => (step === '*' || key === step) && child !== undefined)
        .map(([key, child]) => ({ names: step === '*' ? [...names, key] : names, value: child })),
    );
  }
  return found.map((each) => ({ ...each, path: pathOf(place, each.names) }));
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

/** Makes a copy, which shares what is not on the path. */
export function withValueAt(root: JsonObject, [key, ...rest]: Path, value: unknown): JsonObject {
  const child = valueAt(root, [key!]);
  const changed = rest.length === 0 ? value : withValueAt(isContainer(child) ? child : {}, rest, value);
  return Array.isArray(root)
    ? (root.with(Number(key), changed) as unknown as JsonObject)
    : { ...root, [key!]: changed };
}

/** Changes `root`, which suits a map of thousands where a copy for each would not. */
export function setAt(root: JsonObject, [key, ...rest]: Path, value: unknown): void {
  const child = rest.length === 0 ? value : (valueAt(root, [key!]) ?? {});
  // A tool may be named __proto__.
  Object.defineProperty(root, key!, { value: child, enumerable: true, writable: true, configurable: true });
  if (rest.length > 0) setAt(child as JsonObject, rest, value);
}

/** A list's indexes count as its keys. */
function isContainer(value: unknown): value is JsonObject {
  return isObject(value) || Array.isArray(value);
}
