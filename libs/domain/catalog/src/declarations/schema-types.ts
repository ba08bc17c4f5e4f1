import { LIMITS } from '@sluice/contracts';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '@sluice/protocol';
import { resolveLocal } from '../schema/resolve-local.ts';
import type { Aliases } from './aliases.ts';
import {
  ANY,
  comment,
  intersection,
  literal,
  NEVER,
  operand,
  plain,
  propertyName,
  type Type,
  union,
} from './syntax.ts';

/** These keywords go into comments, because a type cannot express them and a caller needs them. */
const NOTED = ['default', 'format', 'pattern', 'minimum', 'maximum', 'maxLength', 'maxItems'];

/**
 * The type of an untrusted schema. What it cannot express, or has no budget left for, becomes `any`: the gateway
 * validates calls against the schema itself.
 */
export function typeOfSchema(schema: JsonObject, aliases: Aliases): string {
  return new SchemaTypes(schema, aliases).of(schema, 1).text;
}

class SchemaTypes {
  private readonly named = new Map<JsonObject, Type>();
  private nodes = 0;
  private length = 0;

  constructor(
    private readonly root: JsonObject,
    private readonly aliases: Aliases,
  ) {}

  of(schema: unknown, depth: number): Type {
    if (schema === false) return NEVER;
    if (!isObject(schema) || depth > LIMITS.schemaDepth || this.spent) return ANY;
    this.nodes++;

    const each = (branches: unknown) => asArray(branches).map((branch) => this.of(branch, depth + 1));
    const type = intersection([
      this.own(schema, depth + 1),
      this.reference(schema.$ref, depth + 1),
      ...each(schema.allOf),
      ...[each(schema.anyOf), each(schema.oneOf)].filter((branches) => branches.length > 0).map(union),
    ]);
    return schema.nullable === true ? union([type, plain('null')]) : type;
  }

  private get spent(): boolean {
    return this.nodes >= LIMITS.schemaNodes || this.length >= LIMITS.definitionBytes;
  }

  /** References can have one part of a schema written many times, so what is copied from it is counted. */
  private copy(text: string): string {
    this.length += text.length;
    return text;
  }

  private own(schema: JsonObject, depth: number): Type {
    const values = schema.const === undefined ? asArray(schema.enum) : [schema.const];
    if (values.length > 0) return union(values.map((value) => plain(this.copy(literal(value)))));
    return union(typeNamesOf(schema).map((name) => this.ofTypeName(name, schema, depth)));
  }

  private ofTypeName(name: unknown, schema: JsonObject, depth: number): Type {
    if (name === 'object') return this.object(schema, depth);
    if (name === 'array') return this.array(schema, depth);
    if (name === 'integer') return plain('number');
    if (name === 'boolean') return { text: name, members: 2 };
    return name === 'string' || name === 'number' || name === 'null' ? plain(name) : ANY;
  }

  private object(schema: JsonObject, depth: number): Type {
    const properties = new Map(Object.entries(asObject(schema.properties)));
    const required = new Set(asArray(schema.required).filter((name) => typeof name === 'string'));
    const members: string[] = [];
    for (const name of new Set([...properties.keys(), ...required])) {
      if (this.spent) return plain(`{ ${[...members, '[key: string]: any'].join('; ')} }`);
      const property = properties.get(name);
      const head = this.copy(comment(noteOn(asObject(property))) + propertyName(name));
      // Unlike `any`, `unknown` leaves standing the type that another part of an intersection gives the property.
      const type = properties.has(name) ? this.of(property, depth).text : 'unknown';
      members.push(`${head}${required.has(name) ? '' : '?'}: ${type}`);
    }
    const rest = this.otherProperties(schema, members.length > 0, depth);
    if (rest) members.push(`[key: string]: ${rest.text}`);
    return members.length > 0 ? plain(`{ ${members.join('; ')} }`) : ANY;
  }

  /** An object that names its properties is closed unless it says otherwise, so that a misspelt name is an error. */
  private otherProperties(schema: JsonObject, hasNamed: boolean, depth: number): Type | undefined {
    const { additionalProperties: additional } = schema;
    const patterned = Object.values(asObject(schema.patternProperties));
    // An index signature must admit the named properties too.
    if (hasNamed) return additional || patterned.length > 0 ? ANY : undefined;
    if (additional === undefined && hasBranches(schema)) return undefined;
    return union([...patterned, additional].map((each) => this.of(each, depth)));
  }

  private array(schema: JsonObject, depth: number): Type {
    const { items, prefixItems, additionalItems } = schema;
    const [first, others] = Array.isArray(items) ? [items, additionalItems] : [asArray(prefixItems), items];
    const rest = this.of(others, depth);
    if (first.length === 0) return plain(`${operand(rest)}[]`);
    if (first.length > LIMITS.schemaNodes - this.nodes) return plain('any[]');

    const fewest = asNumber(schema.minItems) ?? 0;
    const elements = first.map((item, index) => operand(this.of(item, depth)) + (index < fewest ? '' : '?'));
    const isClosed = rest === NEVER || (asNumber(schema.maxItems) ?? Infinity) <= first.length;
    return plain(`[${[...elements, ...(isClosed ? [] : [`...${operand(rest)}[]`])].join(', ')}]`);
  }

  private reference(ref: unknown, depth: number): Type {
    const target = resolveLocal(this.root, ref);
    if (typeof ref !== 'string' || !isObject(target)) return this.of(target, depth);
    const known = this.named.get(target);
    if (known) return known;
    if (this.isCircular(target)) return ANY;

    const name = this.aliases.nameFor(ref);
    this.named.set(target, plain(name));
    const { text, members } = this.of(target, depth);
    this.aliases.declare(name, text, this.copy(noteOn(target)));
    const type = { text: name, members };
    this.named.set(target, type);
    return type;
  }

  /** Whether a schema leads back to itself with no object or array between, which no alias may. */
  private isCircular(target: JsonObject): boolean {
    const reached = new Set([target]);
    for (const { $ref, allOf, anyOf, oneOf } of reached) {
      for (const next of [resolveLocal(this.root, $ref), ...[allOf, anyOf, oneOf].flatMap(asArray)]) {
        if (next === target || this.spent) return true;
        if (next !== undefined) this.nodes++;
        if (isObject(next)) reached.add(next);
      }
    }
    return false;
  }
}

export function hasBranches({ $ref, allOf, anyOf, oneOf }: JsonObject): boolean {
  return ($ref ?? allOf ?? anyOf ?? oneOf) !== undefined;
}

/** Many schemas leave out `type` where their other keywords imply it. */
function typeNamesOf(schema: JsonObject): unknown[] {
  const stated = [...new Set([schema.type ?? []].flat())];
  if (stated.length > 0) return stated;
  if (schema.properties || schema.additionalProperties || Array.isArray(schema.required)) return ['object'];
  return schema.items || schema.prefixItems ? ['array'] : ['any'];
}

function noteOn(schema: JsonObject): string {
  const description = asString(schema.description) ?? asString(asObject(schema.items).description) ?? '';
  const noted = NOTED.filter((keyword) => (schema[keyword] ?? undefined) !== undefined);
  return [description, ...noted.map((keyword) => `@${keyword} ${literal(schema[keyword])}`)].join(' ');
}
