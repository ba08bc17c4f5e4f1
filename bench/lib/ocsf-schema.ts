interface Attribute {
  readonly type: string;
  readonly object_type?: string;
  readonly is_array?: boolean;
  readonly requirement?: string;
  readonly profiles?: readonly string[] | null;
  readonly enum?: Readonly<Record<string, { readonly caption: string }>>;
  readonly sibling?: string;
  readonly '@deprecated'?: object;
}

interface Shape {
  readonly uid?: number;
  readonly attributes: Readonly<Record<string, Attribute>>;
  readonly constraints?: { readonly at_least_one?: readonly string[]; readonly just_one?: readonly string[] };
  readonly profiles?: readonly string[];
}

interface Scalar {
  readonly type?: string;
  readonly regex?: string;
  readonly max_len?: number;
  readonly range?: readonly [number, number];
}

/** What OCSF's compiler writes. It is not JSON Schema. */
export interface OcsfSchema {
  readonly version: string;
  readonly classes: Readonly<Record<string, Shape>>;
  readonly objects: Readonly<Record<string, Shape>>;
  readonly dictionary: { readonly types: { readonly attributes: Readonly<Record<string, Scalar>> } };
}

export interface OcsfEvent {
  readonly class_uid: number;
  readonly activity_id: number;
  readonly type_uid: number;
  readonly metadata?: { readonly version?: string; readonly profiles?: readonly string[] };
}

interface Context {
  readonly schema: OcsfSchema;
  readonly profiles: readonly string[];
}

const OTHER = 99;
const IS_OF_TYPE: Record<string, (value: unknown) => boolean> = {
  string_t: (value) => typeof value === 'string',
  boolean_t: (value) => typeof value === 'boolean',
  float_t: (value) => typeof value === 'number',
  integer_t: Number.isInteger,
  long_t: Number.isInteger,
  json_t: () => true,
};

export function faultsOf(event: OcsfEvent, schema: OcsfSchema): string[] {
  const shape = Object.values(schema.classes).find(({ uid }) => uid === event.class_uid);
  if (!shape) return ['class_uid: no such class'];
  const profiles = event.metadata?.profiles ?? [];
  return [
    ...(event.metadata?.version === schema.version ? [] : ['metadata.version: not that of the schema']),
    ...(event.type_uid === event.class_uid * 100 + event.activity_id ? [] : ['type_uid: not class and activity']),
    ...profiles.filter((name) => !shape.profiles?.includes(name)).map((name) => `metadata.profiles: no ${name} here`),
    ...checkObject(event, shape, '', { schema, profiles }),
  ];
}

function checkObject(object: object, shape: Shape, path: string, context: Context): string[] {
  const values = new Map<string, unknown>(Object.entries(object));
  // An attribute of a profile exists, and is required, only when the event names that profile.
  const attributes = new Map(
    Object.entries(shape.attributes).filter(
      ([, { profiles }]) => !profiles?.length || profiles.some((name) => context.profiles.includes(name)),
    ),
  );
  const faults = [...values.keys()].filter((key) => !attributes.has(key)).map((key) => `${path}${key}: unknown`);
  for (const [key, attribute] of attributes) {
    const value = values.get(key);
    if (value === undefined) {
      if (attribute.requirement === 'required') faults.push(`${path}${key}: missing`);
      continue;
    }
    if (attribute['@deprecated']) faults.push(`${path}${key}: deprecated`);
    if (Array.isArray(value) !== Boolean(attribute.is_array)) faults.push(`${path}${key}: wrong as to being an array`);
    faults.push(...[value].flat().flatMap((item) => checkValue(item, attribute, path + key, context)));
    const caption = values.get(attribute.sibling ?? '');
    if (caption !== undefined && value !== OTHER && caption !== attribute.enum?.[value as number]?.caption) {
      faults.push(`${path}${attribute.sibling}: not the caption of ${key}`);
    }
  }
  const { at_least_one: some, just_one: one } = shape.constraints ?? {};
  if (some && !some.some((key) => values.has(key))) faults.push(`${path}: needs one of ${some.join(', ')}`);
  if (one && one.filter((key) => values.has(key)).length !== 1)
    faults.push(`${path}: needs just one of ${one.join(', ')}`);
  return faults;
}

function checkValue(value: unknown, attribute: Attribute, path: string, context: Context): string[] {
  if (attribute.object_type) {
    if (typeof value !== 'object' || value === null) return [`${path}: not an object`];
    if (attribute.object_type === 'object') return [];
    return checkObject(value, context.schema.objects[attribute.object_type]!, `${path}.`, context);
  }
  const { type = attribute.type, regex, max_len, range } = context.schema.dictionary.types.attributes[attribute.type]!;
  const fits =
    IS_OF_TYPE[type]?.(value) &&
    (!regex || new RegExp(regex).test(String(value))) &&
    (!max_len || String(value).length <= max_len) &&
    (!range || (Number(value) >= range[0] && Number(value) <= range[1]));
  if (!fits) return [`${path}: not a ${attribute.type}`];
  return attribute.enum && !(String(value) in attribute.enum) ? [`${path}: not in its enum`] : [];
}
