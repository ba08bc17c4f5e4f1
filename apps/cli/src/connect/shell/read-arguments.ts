import { messageOf } from '@sluice/contracts';
import { isObject, type JsonObject, parseJson, tryParseJson } from '@sluice/protocol';
import { readWholeText } from '../../files/read-text.ts';

export async function readArguments(words: readonly string[]): Promise<JsonObject> {
  const only = words.length === 1 ? words[0]! : '';
  if (only === '-') return readObject(await readWholeText('-'));
  if (/^\s*[{[]/.test(only)) return readObject(only);

  const pairs = new Map<string, unknown>();
  for (const word of words) {
    const [, name, text = ''] = /^([^={]+)=(.*)$/s.exec(word) ?? [];
    if (!name) throw new Error(`"${word}" is not name=value. Give such pairs, or one JSON object in quotes.`);
    if (pairs.has(name)) throw new Error(`${name} is given twice. Write a list as ${name}='["a", "b"]'.`);
    const value = tryParseJson(text);
    pairs.set(name, value === undefined ? text : value);
  }
  return Object.fromEntries(pairs);
}

function readObject(text: string): JsonObject {
  let value: unknown;
  try {
    value = parseJson(text);
  } catch (error) {
    throw new Error(`The arguments are not JSON: ${messageOf(error)}`, { cause: error });
  }
  if (!isObject(value)) throw new Error('The arguments must be a JSON object.');
  return value;
}
