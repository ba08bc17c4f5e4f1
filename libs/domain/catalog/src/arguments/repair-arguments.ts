import { asObject, isObject, type JsonObject, tryParseJson } from '@sluice/protocol';
import { declares, requires, schemasAt, type Shape, shapesOf, takesTypeOf } from './shapes.ts';

export interface Repaired {
  readonly arguments: JsonObject;
  /** Where something was changed, such as `filter.limit`. A name that the schema doesn't have is `*`, and an item is `[]`. */
  readonly paths: readonly string[];
}

/** Past this many values, the rest are left as they are. */
const MAX_VALUES = 2000;
const MAX_PATHS = 20;

/**
 * Repairs two habits of models, where the schema leaves only one reading: JSON text for a value that can't be text, and null
 * for an optional member that can't be null. `schema` must be normalized.
 */
export function repairArguments(args: JsonObject, schema: JsonObject): Repaired {
  const paths = new Set<string>();
  let budget = MAX_VALUES;
  const shapesAt = (shapes: readonly Shape[], key: string | number) => {
    budget -= shapes.length;
    return shapes.flatMap((shape) => shapesOf(schemasAt(shape, key), schema));
  };

  function repair(given: unknown, shapes: readonly Shape[], path: string): unknown {
    const taking = (value: unknown) => shapes.filter((shape) => takesTypeOf(shape, value));
    const reading = typeof given === 'string' && taking(given).length === 0 ? read(given) : undefined;
    const value = reading != null && taking(reading).length > 0 ? reading : given;
    if (value !== given) paths.add(path);

    const fitting = taking(value);
    if (fitting.length === 0) return value;
    if (isObject(value)) return repairMembers(value, fitting, path);
    if (!Array.isArray(value)) return value;
    return value.map((item, index) => (budget > 0 ? repair(item, shapesAt(fitting, index), `${path}[]`) : item));
  }

  function repairMembers(object: JsonObject, shapes: readonly Shape[], path: string): JsonObject {
    const members = Object.entries(object).flatMap(([name, member]) => {
      if (budget <= 0) return [[name, member]];
      const own = shapesAt(shapes, name);
      const place = `${path && `${path}.`}${shapes.some((shape) => declares(shape, name)) ? name : '*'}`;
      const isLeftOut =
        member === null &&
        !own.some((shape) => takesTypeOf(shape, null)) &&
        !shapes.every((shape) => requires(shape, name));
      if (isLeftOut) paths.add(place);
      return isLeftOut ? [] : [[name, repair(member, own, place)]];
    });
    return Object.fromEntries(members);
  }

  const repaired = asObject(repair(args, shapesOf([schema], schema), ''));
  return { arguments: repaired, paths: [...paths].slice(0, MAX_PATHS) };
}

function read(text: string): unknown {
  return tryParseJson(/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
}
