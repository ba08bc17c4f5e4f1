import type { VariantSpec } from '@sluice/contracts';
import { asArray, asObject, isObject, type JsonObject } from '@sluice/protocol';
import type { Definition } from './definition.ts';

export interface StoredVariant extends VariantSpec {
  /** The variant's tool once declared its arguments, so a version that declares none has dropped them. */
  readonly declared?: boolean;
}

/** A pinned argument that a version of the tool would not take as it was meant. */
export interface Misfit {
  readonly argument: string;
  /** What is wrong with the value, in words that may show a part of it. Undefined if the argument is gone. */
  readonly fault: string | undefined;
}

/** The arguments at a schema's root and in the root's conditions. Undefined for a schema that leaves them open. */
export function declaredArguments({ body }: Definition): string[] | undefined {
  const schema = asObject(body.inputSchema);
  const lists = propertiesOf(schema);
  const names = [...new Set(lists.flatMap((properties) => Object.keys(properties)))];
  return names.length > 0 || (lists.length > 0 && !schema.additionalProperties) ? names : undefined;
}

function propertiesOf({ properties, allOf, anyOf, oneOf, then, else: otherwise }: JsonObject): JsonObject[] {
  const branches = [...asArray(allOf), ...asArray(anyOf), ...asArray(oneOf), then, otherwise].filter(isObject);
  return [...(isObject(properties) ? [properties] : []), ...branches.flatMap(propertiesOf)];
}

export function isFaultOf(argument: string, fault: string): boolean {
  return fault.startsWith(`${argument} `) || fault.startsWith(`${argument}.`);
}

/** A server ignores a pinned argument that it doesn't know, and a caller could then set the one that replaced it. */
export function misfitOf({ frozen: pinned, declared }: StoredVariant, definition: Definition): Misfit | undefined {
  const names = Object.keys(pinned);
  if (names.length === 0) return undefined;
  const known = declaredArguments(definition);
  const gone = names.find((name) => (known ? !known.includes(name) : declared));
  if (gone !== undefined) return { argument: gone, fault: undefined };
  const faults = definition.propertyValidator.faultsOf(pinned);
  return names
    .map((argument) => ({ argument, fault: faults.find((fault) => isFaultOf(argument, fault)) }))
    .find(({ fault }) => fault !== undefined);
}

export function describeMisfit({ argument, fault }: Misfit): string {
  const name = JSON.stringify(argument);
  return fault === undefined
    ? `The server's tool no longer has the frozen argument ${name}.`
    : `The server's tool no longer takes the value that is frozen for ${name}.`;
}
