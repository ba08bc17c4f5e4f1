import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { commandTarget } from '@sluice/mcp-client';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Homes } from '../src/isolation/homes.ts';
import { planAccess } from '../src/isolation/plan-access.ts';
import { spawnCommand } from '../src/stdio/spawn-command.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-access-')));
const at = (path) => join(root, path);
const FILES = {
  'app/package.json': '{}',
  'app/dist/main.js': '',
  'node_modules/left-pad/index.js': '',
  'venv/pyvenv.cfg': '',
  'venv/bin/serve': `#!${at('python/bin/python3')}\n`,
  'python/bin/python3': '',
  'docs/note': '',
  'keys/ours.json': '',
  'keys/theirs.json': '',
  'db/notes.db': '',
  'db/notes.db-wal': '',
  'data/master-key': '',
  'data/server.js': '',
};
for (const [path, content] of Object.entries(FILES)) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), content, { mode: 0o755 });
}
mkdirSync(at('empty'));
symlinkSync(at('keys'), at('link'));
afterAll(() => rmSync(root, { recursive: true }));

describe('what a command sees by default', () => {
  async function plan(args, { env = {}, program = '/bin/sh', ...isolation } = {}) {
    const target = commandTarget({ command: program, args, env }, isolation);
    const access = await planAccess(target, target.isolation, {
      program,
      searchPath: '',
      dataDir: at('data'),
      notes: at('data'),
    });
    const relative = (paths) =>
      paths.filter((path) => path.startsWith(root)).map((path) => path.slice(root.length + 1));
    return {
      code: relative(access.runtime).filter((path) => existsSync(at(path))),
      folders: relative(access.folders.map(({ path }) => path)),
      warnings: access.warnings.join(),
    };
  }

  it("is its script's project and the modules that Node would find", async () => {
    expect(await plan([at('app/dist/main.js')])).toEqual({ code: ['app', 'node_modules'], folders: [], warnings: '' });
  });

  it("is its program's environment and interpreter", async () => {
    expect((await plan([], { program: at('venv/bin/serve') })).code).toEqual(['venv', 'python/bin']);
  });

  it.each([
    ['a folder', [at('docs')], ['docs'], ''],
    ['a folder in an option', [`--root=${at('docs')}`], ['docs'], ''],
    ['a database with a folder of its own', [at('db/notes.db')], ['db'], ''],
    ['a file that it is to make', [at('empty/graph.jsonl')], ['empty'], ''],
    ['a file among others', [at('keys/ours.json')], ['keys/ours.json'], "can't make files beside"],
    ['a file by URL', [`sqlite:///${at('db/notes.db')}`], ['db'], ''],
    ['the root', ['/'], [], 'all of /'],
    ['no path', ['/api/v1', '@scope/name', 'https://example.com/a.js'], [], ''],
  ])('follows an argument that is %s', async (_, args, folders, warning) => {
    const found = await plan(args);

    expect(found.folders).toEqual(folders);
    expect(found.warnings).toMatch(warning || /^$/);
  });

  it("stays a file's own folder when other files come into that", async () => {
    mkdirSync(at('later'));
    await plan([at('later/graph')]);
    writeFileSync(at('later/readme'), '');

    expect((await plan([at('later/graph')])).folders).toEqual(['later']);
  });

  it('follows its variables too, and neither once it has folders', async () => {
    const env = { DATABASE: at('db/notes.db') };

    expect((await plan([], { env })).folders).toEqual(['db']);
    expect((await plan([at('keys')], { env, folders: [{ path: at('docs') }] })).folders).toEqual(['docs']);
  });

  it.runIf(root.startsWith('/tmp/'))('is never a new file that would vanish with its /tmp', async () => {
    await expect(plan([at('keys/new.json')])).rejects.toThrow('would lose');
  });

  it.each([
    ['data/server.js', "in Sluice's data folder"],
    ['data/master-key', "in Sluice's data folder"],
    ['link', `Name ${at('keys')} instead`],
  ])('is never %s, without which it does not run', async (path, remedy) => {
    await expect(plan([at(path)])).rejects.toThrow(remedy);
  });
});

it.runIf(process.platform === 'linux').each([
  ['missing', undefined, 'Install bubblewrap'],
  ['unable to work', '#!/bin/sh\necho No permissions >&2; exit 1', 'It says: No permissions'],
])('refuses a command with the remedy where bubblewrap is %s', async (name, bwrap, advice) => {
  const folder = at(`path ${name}`);
  mkdirSync(folder);
  if (bwrap) writeFileSync(join(folder, 'bwrap'), bwrap, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const target = commandTarget({ command: '/bin/sh', args: ['-c', `: > "${folder}/ran"`], env: {} }, {});

  await expect(spawnCommand(target, { home: folder, dataDir: at('data'), stores: [] })).rejects.toMatchObject({
    reason: 'unreachable',
    message: expect.stringMatching(new RegExp(`${advice}.*isolation to "none"`)),
  });
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

it('keeps a home for a new version of a command, and not for another program', async () => {
  const homes = new Homes(at('data'), console);
  onTestFinished(() => homes.close());
  const homeOf = (name) =>
    homes.open({ tenantId: 'acme', serverId: 'two', holder: 'ada' }, { command: 'npx', args: ['-y', name] });

  expect(await homeOf('@acme/browser@1.0.0')).toBe(await homeOf('@acme/browser@2.0.0'));
  expect(await homeOf('@acme/browser@1.0.0')).not.toBe(await homeOf('@acme/other@1.0.0'));
});

it('erases the homes of a server that nobody has listed for 90 days', async () => {
  const homes = new Homes(at('data'), console);
  onTestFinished(() => homes.close());
  const home = await homes.open({ tenantId: 'acme', serverId: 'one', holder: 'ada' }, { command: 'node', args: [] });
  const inDays = (days) => Date.now() + days * 86_400_000;

  await homes.sweep(inDays(89));
  expect(existsSync(home)).toBe(true);
  await homes.sweep(inDays(91));
  expect(existsSync(home)).toBe(false);
});
