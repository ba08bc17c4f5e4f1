// A stdio server whose tools tell what it can do with the files and the listener that its test has made.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { createInterface } from 'node:readline';

const kept = [];
const expand = (path) => path.replace('~', homedir());
const forever = () => new Promise(() => {});

const tools = {
  read: ({ path }) => readFileSync(expand(path), 'utf8'),
  write: ({ path }) => writeFileSync(expand(path), 'written'),
  fill: () => (kept.push(Buffer.alloc(200e6, 1)), forever()),
  fill_tmp: () => (Array.from({ length: 20 }, (_, at) => writeFileSync(`/tmp/${at}`, Buffer.alloc(10e6))), forever()),
  fork: () => (Array.from({ length: 20 }, () => spawn('sleep', ['30'], { detached: true })), forever()),
  rename: ({ path }) => renameSync(path, `${path}.moved`),
  setup: () => process.env.SETUP,
  processes: () => readdirSync('/proc').filter(Number).join(),
  linger: () => void setTimeout(() => {}, 60_000),
  async connect({ port, path }) {
    const socket = path ? connect(path) : connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  },
};

async function report({ name, arguments: given }) {
  try {
    return (await tools[name](given)) ?? 'done';
  } catch (error) {
    return error.code;
  }
}

const methods = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 's', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': async (params) => ({ content: [{ type: 'text', text: await report(params) }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = await methods[method]?.(params);
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
