import { isObject, type JsonObject } from '@sluice/protocol';

export interface Text {
  readonly value: string;
  readonly path: string;
  /** `name` is an identifier, and `parameter` the name of an input. */
  readonly role: 'prose' | 'name' | 'parameter';
  /** Whether the text tells a model what to put into a call. */
  readonly isInput: boolean;
  /** Whether the text is the name or the description of a boolean. */
  readonly isSwitch: boolean;
}

// Keys can be long and nested deeply, and a full path for each text would then cost their product.
const MAX_PATH = 300;

/** Yields every key and string. The walk uses a queue rather than recursion, since the server chooses the depth. */
export function* textsOf(body: JsonObject): Generator<Text> {
  const queue: { value: unknown; path: string; key: string; isSwitch?: boolean }[] = [
    { value: body, path: '', key: '' },
  ];
  for (const { value, path, key, isSwitch = false } of queue) {
    const isInput = path.startsWith('/inputSchema') || path.startsWith('/arguments');
    if (typeof value === 'string') {
      yield { value, path, isInput, isSwitch, role: key !== 'name' ? 'prose' : isInput ? 'parameter' : 'name' };
    } else if (Array.isArray(value)) {
      for (const [at, item] of value.entries()) queue.push({ value: item, path: below(path, String(at)), key: '' });
    } else if (isObject(value)) {
      for (const [name, item] of Object.entries(value)) {
        const inner = below(path, name);
        const role = isInput && key === 'properties' ? 'parameter' : 'name';
        yield { value: name, path: inner, isInput, isSwitch: isObject(item) && item.type === 'boolean', role };
        queue.push({
          value: item,
          path: inner,
          key: name,
          isSwitch: name === 'description' && value.type === 'boolean',
        });
      }
    }
  }
}

function below(path: string, key: string): string {
  if (path.length >= MAX_PATH) return path;
  return `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`.slice(0, MAX_PATH);
}
