import { unfenceWhole, withPlainJsonSpaces } from '@sluice/config-import';
import { type DefinitionKind, LIMITS } from '@sluice/contracts';
import { asArray, asObject, asString, isObject, type JsonObject, parseJson } from '@sluice/protocol';
import { readWholeText } from '../files/read-text.ts';
import type { Entry, Source } from './report.ts';

const LISTS = { tools: 'tool', prompts: 'prompt', resources: 'resource', resourceTemplates: 'template' } as const;

export async function readSavedList(file: string): Promise<Source> {
  const text = unfenceWhole(await readWholeText(file, LIMITS.listingBytes));
  const entries = documentsIn(withPlainJsonSpaces(text), file).flatMap((document) => entriesIn(document));
  // A file of the wrong kind must not pass for a clean one.
  if (entries.length === 0)
    throw new Error(`${file} holds no definitions. Save the answer to tools/list, or give a URL or a command.`);
  return { label: file, text, entries, warnings: [] };
}

/** One JSON value, or one a line, as in a log of standard output or a saved event stream. */
function documentsIn(text: string, file: string): unknown[] {
  try {
    return [parseJson(text)];
  } catch {
    const lines = text.split('\n').filter((line) => !/^(\s*$|event:|id:|retry:|:|data:\s*$)/.test(line));
    try {
      return lines.map((line) => parseJson(line.replace(/^data:/, '')));
    } catch {
      throw new Error(`${file} is not JSON.`);
    }
  }
}

function entriesIn(value: unknown, server?: string): Entry[] {
  if (Array.isArray(value)) return value.flatMap((item) => entriesIn(item, server));
  if (!isObject(value)) return [];
  if (isDefinition(value)) return [entry('tool', value, server)];
  const owner = asString(value.name) ?? server;
  const { servers, instructions } = value;
  return [
    ...Object.entries(LISTS).flatMap(([field, kind]) =>
      asArray(value[field]).map((body) => entry(kind, asObject(body), owner)),
    ),
    ...(typeof instructions === 'string'
      ? [entry('instructions', { name: 'instructions', text: instructions }, owner)]
      : []),
    ...entriesIn([value.result, value.items], server),
    ...(isObject(servers)
      ? Object.entries(servers).flatMap(([name, each]) => entriesIn(each, name))
      : entriesIn(servers)),
  ];
}

/** A tool that also has a field named `tools` is still a tool, or it could hide its own text that way. */
function isDefinition(value: JsonObject): boolean {
  if (value.inputSchema || value.input_schema || value.parameters || isObject(value.function)) return true;
  const isServer = Object.keys(LISTS).some((field) => field in value) || 'servers' in value;
  return typeof value.name === 'string' && typeof value.description === 'string' && !isServer;
}

function entry(kind: DefinitionKind, body: JsonObject, server: string | undefined): Entry {
  return { server, kind, name: asString(body.name) ?? asString(asObject(body.function).name) ?? '', body };
}
