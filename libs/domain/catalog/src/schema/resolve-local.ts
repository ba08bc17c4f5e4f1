/** What a `$ref` names within its own schema. Undefined for any other reference. */
export function resolveLocal(root: unknown, ref: unknown): unknown {
  if (typeof ref !== 'string' || !/^#(\/|$)/.test(ref)) return undefined;
  try {
    return ref
      .split('/')
      .slice(1)
      .map((key) => decodeURIComponent(key).replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce(member, root);
  } catch {
    return undefined;
  }
}

function member(node: unknown, key: string): unknown {
  return node instanceof Object && Object.hasOwn(node, key) ? (node as Record<string, unknown>)[key] : undefined;
}
