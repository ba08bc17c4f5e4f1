import type { ConfigChange } from '@sluice/contracts';
import { compareText, type JsonObject } from '@sluice/protocol';
import type { z } from 'zod';
import { isSameJson } from '../http/same-json.ts';
import type { Item, Part, Reading } from '../writes/config-section.ts';
import { type Path, pathOf, setAt, withValueAt } from './file/places.ts';
import { secretPlacesOf } from './secret-places.ts';

export interface Thing extends Item {
  readonly part: Part;
  readonly path: Path;
}

/** What is stored, by `keyOf` its path, in the order in which it could be made. */
export type State = ReadonlyMap<string, Thing>;

export function keyOf(path: Path): string {
  return path.join('/');
}

export async function readState(parts: readonly Part[], reading: Reading): Promise<State> {
  const things: Thing[][] = [];
  for (const part of parts) {
    const items = (await part.read(reading)).map((item) => ({ ...item, part, path: pathOf(part.place, item.names) }));
    things.push(items.toSorted((a, b) => compareText(keyOf(a.path), keyOf(b.path))));
  }
  return new Map(things.flat().map((thing) => [keyOf(thing.path), thing]));
}

/** With references for secrets, and without what is at its default. */
export function toDocument(state: State): JsonObject {
  const document: JsonObject = { version: 1 };
  const taken = new Set<string>();
  for (const thing of state.values()) {
    if (thing.unlisted) continue;
    const spec = withSecretsAs(thing, (path) => ({ secret: freeName([...thing.path, ...path], taken) }));
    const fields = Object.entries<z.ZodType>(thing.part.schema.shape)
      .filter(([field, schema]) => !isSameJson([spec[field]], [schema.safeParse(undefined).data]))
      .map(([field]) => [field, spec[field]]);
    setAt(document, thing.path, Object.fromEntries(fields));
  }
  return document;
}

export function changesBetween(before: State, after: State): ConfigChange[] {
  const deleted = [...before.keys()].filter((path) => !after.has(path));
  return [
    ...[...after].flatMap(([path, thing]): ConfigChange[] => {
      const earlier = before.get(path);
      if (!earlier) return [{ path, action: 'create', fields: [] }];
      return isSameJson(earlier.spec, thing.spec)
        ? []
        : [{ path, action: 'update', fields: fieldsBetween(earlier, thing) }];
    }),
    ...deleted.map((path): ConfigChange => ({ path, action: 'delete', fields: [] })),
  ];
}

function fieldsBetween(before: Thing, after: Thing): ConfigChange['fields'] {
  const [shownBefore, shownAfter] = [before, after].map((thing) => withSecretsAs(thing, () => '(secret)'));
  return Object.keys(after.part.schema.shape)
    .filter((field) => !isSameJson([before.spec[field]], [after.spec[field]]))
    .map((field) => ({ field, before: shownBefore![field], after: shownAfter![field] }));
}

function withSecretsAs({ part, spec }: Thing, standIn: (path: Path) => unknown): JsonObject {
  return secretPlacesOf(part, spec).reduce((shown, { path }) => withValueAt(shown, path, standIn(path)), spec);
}

function freeName(path: Path, taken: Set<string>): string {
  const wanted = path.join('_').replace(/\W/g, '_').toUpperCase();
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  taken.add(name);
  return name;
}
