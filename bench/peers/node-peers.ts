import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, type Stack, until } from '@sluice/testing';
import { install, scratchFolder, startProgram } from '../../test/interop/harness/index.ts';
import { programPath } from '../lib/rig.ts';
import { contenderOn, NO_CONTROLS, type Peer } from './peer.ts';
import { MCP_HUB, SUPERGATEWAY } from './recipes.ts';
import { sseSession } from './sse-session.ts';

const CONTROLS = { protocol: 'HTTP+SSE', ...NO_CONTROLS };

/** Gives the program's origin. */
async function startInNode(stack: Stack, script: string, ...args: string[]): Promise<string> {
  const port = await freePort();
  const command = [process.execPath, '--import', programPath('keep-to-loopback'), script, '--port', `${port}`, ...args];
  await (await startProgram(stack, command)).listening(port);
  return `http://127.0.0.1:${port}`;
}

export async function startMcpHub(
  stack: Stack,
  server: { url: string } | { command: string; args: string[] },
): Promise<Peer> {
  const config = join(await scratchFolder(stack), 'servers.json');
  await writeFile(config, JSON.stringify({ mcpServers: { bench: server } }));
  const origin = await startInNode(
    stack,
    `${await install(MCP_HUB)}/node_modules/mcp-hub/dist/cli.js`,
    '--config',
    config,
  );
  const isReady = async () =>
    ((await (await fetch(`${origin}/api/health`)).json()) as { state?: string }).state === 'ready';
  await until('mcp-hub to be ready', isReady);
  return { contender: await contenderOn(stack, await sseSession(`${origin}/mcp`)), controls: CONTROLS };
}

/** It serves one stdio server, and its log, which would quote every message, is off. */
export async function startSupergateway(stack: Stack, command: readonly string[]): Promise<Peer> {
  const script = `${await install(SUPERGATEWAY)}/node_modules/supergateway/dist/index.js`;
  const origin = await startInNode(
    stack,
    script,
    '--stdio',
    command.map((part) => `'${part}'`).join(' '),
    '--logLevel',
    'none',
  );
  return { contender: await contenderOn(stack, await sseSession(`${origin}/sse`)), controls: CONTROLS };
}
