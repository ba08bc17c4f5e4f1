import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { textOf, until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useStack } from '../../use-stack.ts';
import { problemOf } from '../problem.ts';

const SCRIPT = fileURLToPath(new URL('reporting-server.mjs', import.meta.url));
const COMMAND = { command: process.execPath, args: [SCRIPT] };
const CODE = { path: dirname(SCRIPT) };
const WORKS = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

const root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-isolation-')));
const at = (path: string) => join(root, path);
for (const folder of ['docs', 'other', 'work/kept', 'work/var/data']) {
  mkdirSync(at(folder), { recursive: true });
  writeFileSync(at(`${folder}/note`), 'a note');
}
symlinkSync(at('other'), at('work/link'));
afterAll(() => rmSync(root, { recursive: true }));

const stack = useStack({ env: { SLUICE_DATA_DIR: at('work/var/data') } });
const listener = createServer((socket) => socket.destroy());
const port = () => (listener.address() as AddressInfo).port;
beforeAll(() => once(listener.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void listener.close());

async function run(template: object, values?: object) {
  const tenant = await stack.tenant();
  await stack.operator.put(`templates/${tenant.name}`, { ...COMMAND, ...template });
  const [server, agent] = await Promise.all([
    tenant.addServer('run', { template: tenant.name, values }),
    tenant.agent(),
  ]);
  const ask = async (tool: string, given = {}) => textOf(await agent.call(`run__${tool}`, given));
  return { server, ask };
}

function proc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const childrenOf = (pid: number) => proc(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
const descendantsOf = (pid: number): number[] => childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);

it.concurrent("takes no folder from a tenant's own text", async () => {
  for (const [path, input] of [
    ['{{folder}}', {}],
    ['/srv/{{folder}}', { choices: ['docs'] }],
    ['{{folder}}', { choices: ['/srv/../etc'] }],
    ['{{folder}}', { choices: ['/srv'], default: 'docs' }],
    ['docs', {}],
    ['/', {}],
  ]) {
    const template = { ...COMMAND, folders: [{ path }], inputs: { folder: input } };
    expect(problemOf(await stack.operator.send('PUT', 'templates/bad', template))).toBe(
      '400 request.invalid folders.0.path',
    );
  }
  await expect(
    run({ folders: [{ path: '{{folder}}' }], inputs: { folder: { choices: [at('docs')] } } }, { folder: at('other') }),
  ).rejects.toThrow('request.invalid');
});

it.concurrent('says of any other command that it is not isolated', async () => {
  const { server, ask } = await run({});
  expect(server.isolated).toBe(false);
  expect(await ask('read', { path: at('work/var/data/note') })).toBe('a note');
  expect(await ask('connect', { port: port() })).toBe('done');
});

describe.skipIf(!WORKS)(`an isolated command${WORKS ? '' : ' (skipped: bubblewrap cannot run here)'}`, () => {
  it.concurrent('has only the folders named, no network and no other process', async () => {
    const { server, ask } = await run(
      {
        folders: [CODE, { path: '{{folder}}' }],
        network: false,
        env: { SETUP: 'given' },
        inputs: { folder: { choices: [at('docs'), at('other')] } },
      },
      { folder: at('docs') },
    );
    expect(server).toMatchObject({ status: 'ready', isolated: true });
    expect(await ask('read', { path: at('docs/note') })).toBe('a note');
    expect(await ask('write', { path: at('docs/new') })).toBe('EROFS');
    expect(await ask('read', { path: at('other/note') })).toBe('ENOENT');
    expect(await ask('read', { path: at('work/var/data/note') })).toBe('ENOENT');
    expect(await ask('connect', { port: port() })).toBe('ECONNREFUSED');
    expect(await ask('processes')).toBe('1,2');
    expect(await ask('setup')).toBe('given');
  });

  it.concurrent('never has the data folder, though a writable folder holds it', async () => {
    const { ask } = await run({ folders: [CODE, { path: at('work/kept') }, { path: at('work'), writable: true }] });
    expect(await ask('write', { path: at('work/new') })).toBe('done');
    expect(readFileSync(at('work/new'), 'utf8')).toBe('written');
    expect(await ask('write', { path: at('work/kept/new') })).toBe('EROFS');
    expect(await ask('read', { path: at('work/link/note') })).toBe('ENOENT');
    expect(await ask('read', { path: at('work/var/data/note') })).toBe('ENOENT');
    expect(await ask('rename', { path: at('work/var') })).toBe('EBUSY');
    expect(await ask('connect', { port: port() })).toBe('done');
  });

  it.concurrent.each([
    ['work/link', 'symbolic link'],
    ['work/var/data', 'data folder'],
    ['missing', 'ENOENT'],
  ])('is not run with the folder %s', async (folder, reason) => {
    const { server } = await run({ folders: [CODE, { path: at(folder) }] });
    expect(server).toMatchObject({ status: 'unreachable', error: expect.stringContaining(reason) });
  });

  it('ends with a bridge that is killed', async () => {
    const { ask } = await run({ args: [SCRIPT, 'lingering'], folders: [CODE] });
    expect(await ask('linger')).toBe('done');
    const bridge = childrenOf(stack.sluice.pid!).find((pid) => proc(pid, 'cmdline').includes('bridge-child'))!;
    const lingers = (pid: number) => proc(pid, 'cmdline').includes('lingering');
    const started = descendantsOf(bridge).filter(lingers);
    expect(started).not.toEqual([]);
    process.kill(bridge, 'SIGKILL');
    await until('the command to end', () => !started.some(lingers));
  });
});
