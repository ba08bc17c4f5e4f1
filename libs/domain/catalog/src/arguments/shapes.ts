import { asArray, asNumber, asObject, isObject, type JsonObject } from '@sluice/protocol';
import { resolveLocal } from '../schema/resolve-local.ts';

/** One way to satisfy a schema: subschemas that all hold, with their references and choices followed. */
export type Shape = readonly JsonObject[];

const MAX_SHAPES = 32;
const MAX_STEPS = 500;
const ANYTHING: Shape[] = [[]];

/** The ways to satisfy all of `schemas`. Where there are too many to follow, anything is taken to do. */
export function shapesOf(schemas: readonly unknown[], root: JsonObject): Shape[] {
  let steps = 0;
  const all = (parts: readonly Shape[][]): Shape[] =>
    parts.reduce((shapes, part) => {
      return shapes.length * part.length > MAX_SHAPES
        ? shapes
        : shapes.flatMap((shape) => part.map((more) => [...shape, ...more]));
    }, ANYTHING);
  function of(schema: unknown): Shape[] {
    if (schema === false) return [];
    if (!isObject(schema) || ++steps > MAX_STEPS) return ANYTHING;
    const choices = [schema.anyOf, schema.oneOf].filter(Array.isArray).map((branches) => branches.flatMap(of));
    return all([[[schema]], of(resolveLocal(root, schema.$ref)), ...asArray(schema.allOf).map(of), ...choices]);
  }
  return all(schemas.map(of));
}

function typeOf(value: unknown): string {
  const number = asNumber(value);
  if (number !== undefined) return Number.isInteger(number) ? 'integer' : 'number';
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** Whether the shape takes values of this one's type. */
export function takesTypeOf(shape: Shape, value: unknown): boolean {
  const type = typeOf(value);
  return shape.every((schema) => {
    const listed = 'const' in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
    const types = schema.type === undefined ? listed?.map(typeOf) : [schema.type].flat();
    return !types || types.includes(type) || (type === 'integer' && types.includes('number'));
  });
}

export function declares(shape: Shape, name: string): boolean {
  return shape.some(({ properties }) => Object.hasOwn(asObject(properties), name));
}

export function requires(shape: Shape, name: string): boolean {
  return shape.some(({ required }) => asArray(required).includes(name));
}

/** The schemas that a shape has for an object's member, or for an array's item. */
export function schemasAt(shape: Shape, key: string | number): unknown[] {
  return shape.map(({ properties, patternProperties, additionalProperties, prefixItems, items }) => {
    if (typeof key === 'number') return asArray(prefixItems)[key] ?? items;
    if (Object.hasOwn(asObject(properties), key)) return asObject(properties)[key];
    return patternProperties ? undefined : additionalProperties;
  });
}
