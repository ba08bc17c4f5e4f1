/** One value of a definition. `before` or `after` is missing if that version lacks the value. */
export interface Field {
  /** A JSON Pointer, as in findings. */
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

/** Compares every value at every depth, so that nothing which a model reads is left out. */
export function compareFields(approved: object, next: object): { changed: Field[]; same: Field[] } {
  const before = new Map(valuesOf(approved));
  const after = new Map(valuesOf(next));
  const fields = [...new Set([...after.keys(), ...before.keys()])].map((path) => {
    const [old, now] = [before.get(path), after.get(path)];
    // Quotes tell "1" from 1.
    const quoted = old !== undefined && now !== undefined && typeof old !== typeof now;
    return { path, before: textOf(old, quoted), after: textOf(now, quoted) };
  });
  return {
    changed: fields.filter((field) => field.before !== field.after),
    same: fields.filter((field) => field.before === field.after),
  };
}

function valuesOf(parent: object, above = ''): [string, unknown][] {
  return Object.entries(parent).flatMap(([key, value]: [string, unknown]): [string, unknown][] => {
    const path = `${above}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    const hasParts = typeof value === 'object' && value !== null && Object.keys(value).length > 0;
    return hasParts ? valuesOf(value, path) : [[path, value]];
  });
}

function textOf(value: unknown, quoted: boolean): string | undefined {
  if (value === undefined) return undefined;
  return typeof value === 'string' && value !== '' && !quoted ? value : JSON.stringify(value);
}
