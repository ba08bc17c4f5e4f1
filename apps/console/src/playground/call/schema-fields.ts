export interface SchemaField {
  readonly name: string;
  readonly description: string | undefined;
  readonly required: boolean;
  readonly kind: 'text' | 'number' | 'choice' | 'json';
  /** Each choice is JSON text. */
  readonly choices: readonly string[];
  readonly placeholder: string | undefined;
}

export type Entries = ReadonlyMap<string, string>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A schema is a server's, so nothing about its shape is assumed. */
export function fieldsOf(schema: unknown): SchemaField[] {
  if (!isObject(schema) || !isObject(schema.properties)) return [];
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(schema.properties).map(([name, given]) => {
    const property = isObject(given) ? given : {};
    const types = [property.type].flat().filter((type) => type !== 'null');
    const type = types.length === 1 ? types[0] : undefined;
    const choices: unknown[] = Array.isArray(property.enum) ? property.enum : type === 'boolean' ? [true, false] : [];
    return {
      name,
      description: typeof property.description === 'string' ? property.description : undefined,
      required: required.includes(name),
      kind: choices.length > 0 ? 'choice' : kindOf(type),
      choices: [...new Set(choices.map((choice) => JSON.stringify(choice)))],
      placeholder: property.default === undefined ? undefined : `Default: ${JSON.stringify(property.default)}`,
    };
  });
}

function kindOf(type: unknown): SchemaField['kind'] {
  if (type === 'string') return 'text';
  return type === 'number' || type === 'integer' ? 'number' : 'json';
}

/** This finds only what keeps the arguments from being JSON. Whether they fit the schema is for the gateway to say. */
export function faultOf({ kind }: SchemaField, entry: string | undefined): string | undefined {
  if (!entry || kind === 'text') return undefined;
  if (kind === 'number') return typeof parse(entry) === 'number' ? undefined : 'Write a number.';
  return parse(entry) === undefined ? 'Write valid JSON.' : undefined;
}

export function argumentsOf(fields: readonly SchemaField[], entries: Entries): string {
  const members = fields.flatMap(({ name, kind }) => {
    const entry = entries.get(name);
    return entry ? `\n  ${JSON.stringify(name)}: ${kind === 'text' ? JSON.stringify(entry) : entry}` : [];
  });
  return members.length > 0 ? `{${members.join(',')}\n}` : '{}';
}
