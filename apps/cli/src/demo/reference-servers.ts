import { existsSync } from 'node:fs';
import { mkdir, realpath, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export interface ReferenceServer {
  readonly description: string;
  /** The part of a server's spec that says how it runs on this machine. */
  readonly launch: { readonly args: readonly string[]; readonly [field: string]: unknown };
}

/** Makes the folders of the demo's three servers. Where the machine has no sandbox, Node itself keeps each to its folder. */
export async function referenceServers(
  demoFolder: string,
  hasSandbox: boolean,
): Promise<Record<string, ReferenceServer>> {
  for (const name of ['files', 'memory']) await mkdir(join(demoFolder, name), { recursive: true, mode: 0o700 });
  const root = await realpath(demoFolder);
  const [files, graph] = [join(root, 'files'), join(root, 'memory', 'memory.jsonl')];
  const welcome = join(files, 'welcome.txt');
  if (!existsSync(welcome)) await writeFile(welcome, 'This folder is all that the filesystem server can reach.\n');
  // An older data folder has the graph beside the demo's keys, where no command may look.
  if (existsSync(join(root, 'memory.jsonl'))) await rename(join(root, 'memory.jsonl'), graph);

  function launch(name: string, args: string[], folders: string[], env = {}): ReferenceServer['launch'] {
    const script = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
    const line = { command: process.execPath, args: [script, ...args] };
    if (hasSandbox) return { ...line, env, folders: folders.map((path) => ({ path, writable: true })) };
    return { ...line, env: { ...env, NODE_OPTIONS: permissionOptions(script, folders) }, isolation: 'none' };
  }

  return {
    everything: { description: 'Exercises every feature of MCP.', launch: launch('everything', ['stdio'], []) },
    memory: {
      description: 'A knowledge graph to remember things in.',
      launch: launch('memory', [], [dirname(graph)], { MEMORY_FILE_PATH: graph }),
    },
    filesystem: {
      description: 'Reads and writes files in a scratch folder.',
      launch: launch('filesystem', [files], [files]),
    },
  };
}

function permissionOptions(script: string, folders: readonly string[]): string {
  const modules = script.slice(0, script.indexOf('/node_modules/') + '/node_modules'.length);
  const options = [
    process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
    ...[modules, ...folders].map((path) => `--allow-fs-read=${path}`),
    ...folders.map((path) => `--allow-fs-write=${path}`),
  ];
  return options.map((option) => JSON.stringify(option)).join(' ');
}
