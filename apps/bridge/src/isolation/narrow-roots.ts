import { realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type CommandTarget, UpstreamFailure, withoutOption } from '@sluice/mcp-client';
import { asObject, asString, type JsonObject, mapValues } from '@sluice/protocol';
import { OTHER_MEMBERS, Verbatim } from '../messages/verbatim.ts';
import { contains } from './confinement/paths.ts';

/**
 * Keeps a client's roots within the folders that a command was given, confined or not. Servers such as the reference
 * filesystem server take roots in place of those folders.
 */
export async function narrowRoots(params: JsonObject, target: CommandTarget): Promise<JsonObject> {
  const responses = asObject(params.inputResponses);
  if (isSkimmed(responses) || Object.values(responses).some(mayHideRoots))
    throw new UpstreamFailure('rejected', 'The answers have too many fields, or too many roots.', false);
  const answers = Object.entries(responses).filter(([, response]) => Array.isArray(asObject(response).roots));
  const folders = answers.length > 0 ? await foldersOf(target) : [];
  if (folders.length === 0) return params;

  const narrowed = new Map<string, unknown[]>();
  for (const [key, response] of answers) {
    const roots: unknown[] = [];
    for (const root of asObject(response).roots as unknown[])
      roots.push(...(await partsWithin(asObject(root), folders)));
    // To some servers, no roots means no bounds.
    narrowed.set(key, roots.length > 0 ? roots : folders.map(asRoot));
  }
  const inputResponses = mapValues(responses, (response, key) =>
    narrowed.has(key) ? { ...asObject(response), roots: narrowed.get(key) } : response,
  );
  return { ...params, inputResponses };
}

function isSkimmed(value: unknown): boolean {
  return OTHER_MEMBERS in asObject(value);
}

/** Roots that the bridge has not read would reach the server unchecked. */
function mayHideRoots(response: unknown): boolean {
  return isSkimmed(response) || asObject(response).roots instanceof Verbatim;
}

/** The folders among its arguments come first, since its `folders` may also hold its own code. */
async function foldersOf({ args, paths, isolation }: CommandTarget): Promise<string[]> {
  const inArguments = await realFolders(
    args.map(withoutOption).filter((text) => isAbsolute(text) || paths.includes(text)),
  );
  if (inArguments.length > 0) return inArguments;
  return realFolders((isolation !== 'none' && isolation.folders?.map(({ path }) => path)) || paths);
}

async function realFolders(paths: readonly string[]): Promise<string[]> {
  const found = paths.map(async (path) => ((await stat(path)).isDirectory() ? [await realpath(path)] : []));
  return (await Promise.all(found.map((folder) => folder.catch(() => [])))).flat();
}

async function partsWithin(root: JsonObject, folders: readonly string[]): Promise<JsonObject[]> {
  try {
    const path = await realpath(fileURLToPath(asString(root.uri) ?? ''));
    if (folders.some((folder) => contains(folder, path))) return [{ ...root, ...asRoot(path) }];
    return folders.filter((folder) => contains(path, folder)).map(asRoot);
  } catch {
    // The root is no file URL, or names nothing on this machine.
    return [];
  }
}

function asRoot(path: string): JsonObject {
  return { uri: pathToFileURL(path).href };
}
