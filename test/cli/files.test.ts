import { generateKeyPairSync } from 'node:crypto';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { until } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { runSluice, scratchFolder } from './run-sluice.ts';

const stack = useSharedStack();
let folder, tenant;

const sluice = (args, env = {}) =>
  runSluice(args, {
    SLUICE_URL: stack.sluice.url,
    SLUICE_TOKEN: stack.operator.token,
    SLUICE_TENANT: tenant.name,
    SLUICE_DATA_DIR: join(folder, 'data'),
    ...env,
  });

async function save(name, content) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

beforeAll(async () => {
  [folder, tenant] = [await scratchFolder(stack), await stack.tenant()];
  await save('config', 'roles: {}');
  await save('key', generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' }));
  await mkdir(join(folder, 'folder'));
  // Root may read any file, but not even root can follow this link.
  await symlink('loop', join(folder, 'loop'));
});

describe('a file that is missing, a folder or unreadable gets a plain message', () => {
  const faults = {
    missing: 'There is no file PATH.',
    folder: 'PATH is a folder, not a file.',
    loop: 'Cannot read PATH: too many symbolic links encountered.',
  };

  it.each([
    'apply PATH',
    'apply config --secrets PATH',
    'import PATH',
    'scan PATH',
    'restore PATH',
    'audit verify config --key PATH',
    'audit verify config --key key --checkpoint PATH',
  ])('from sluice %s', async (line) => {
    for (const [name, message] of Object.entries(faults)) {
      const path = join(folder, name);
      const words = { PATH: path, config: join(folder, 'config'), key: join(folder, 'key') };
      const { code, output } = await sluice(line.split(' ').map((word) => words[word] ?? word));
      expect(code).toBe(line.startsWith('scan') ? 2 : 1);
      expect(output).toContain(message.replace('PATH', path));
      expect(output).not.toMatch(/\bE[A-Z]{4,}\b|\n./);
    }
  });

  it('from the settings, the data folder and the commands that write', async () => {
    const [missing, inner, file] = [join(folder, 'missing'), join(folder, 'folder'), join(folder, 'config')];
    const database = `postgres://sluice@${encodeURIComponent(inner)}/sluice?sslrootcert=${missing}`;
    for (const [args, env, message] of [
      [['audit', 'verify', missing, '--key', join(folder, 'key')], {}, `There is no file ${missing}.`],
      [['migrate'], { DATABASE_URL: database }, `DATABASE_URL: sslrootcert: There is no file ${missing}.`],
      [['migrate'], { NODE_EXTRA_CA_CERTS: inner }, `NODE_EXTRA_CA_CERTS: ${inner} is a folder`],
      [['migrate', '--data-dir', file], {}, `${file} is a file, not a folder.`],
      [['export', '--data-dir', file], { SLUICE_TOKEN: '' }, 'a part of that path is a file'],
      [['export', '-o', inner], {}, `${inner} is a folder, not a file.`],
      [['export', '-o', join(missing, 'out')], {}, 'there is no such folder'],
      [['backup', inner, '--force'], {}, `${inner} is a folder, not a file.`],
    ])
      expect(await sluice(args, env)).toEqual({ code: 1, output: expect.stringContaining(message) });
  });
});

it('--secrets gives the server the whole value, or stores nothing', async () => {
  const upstream = await stack.upstream();
  const yaml = `servers:\n  up:\n    url: ${upstream.url}\n    headers:\n      X-Key:\n        secret: APP_KEY\n`;
  const config = await save('pasted', `Try this:\n\n\`\`\`yaml\n${yaml.replaceAll(' ', '\u00A0')}\`\`\`\n`);
  const apply = async (secrets) => sluice(['apply', config, '--secrets', await save('secrets', secrets)]);

  expect(await apply('A=1\nAPP_KEY=key #1')).toEqual({ code: 1, output: expect.stringContaining('line 2') });
  expect(await apply(Buffer.from('APP_KEY=clé', 'latin1'))).toEqual({
    code: 1,
    output: expect.stringContaining('UTF-8'),
  });
  expect(await tenant.admin.all('servers')).toEqual([]);

  expect(await apply(Buffer.from('\uFEFFAPP_KEY=key#1\rB=2\r', 'utf16le'))).toMatchObject({ code: 0 });
  expect((await until('a request', () => upstream.received[0])).headers['x-key']).toBe('key#1');
});

it('scan reads a list that was copied from a page', async () => {
  const list = '```json\r{"tools":\u00A0[{"name": "add", "description": "Adds.", "inputSchema": {}}]}\r```';
  expect(await sluice(['scan', await save('list', list)])).toMatchObject({ code: 0 });
});

describe('a configuration', () => {
  const CLEAN = 'scopes:\n  read:\n    description: "Reads:\u00A0all"\n    tools:\n      - "*"\n';
  const preview = (file) => tenant.admin.send('PUT', 'config?dryRun=true', file);

  it.each([
    ['in a Markdown fence', `Here it is:\n\n\`\`\`yaml\n${CLEAN}\`\`\`\nThen run:\n\`\`\`sh\nsluice apply\n\`\`\``],
    ['with no-break spaces', CLEAN.replaceAll(' ', '\u00A0')],
    ['with every other space a no-break one', CLEAN.replaceAll('  ', '\u00A0 ')],
    ['with CR line ends', CLEAN.replaceAll('\n', '\r')],
    [
      'as JSON with no-break spaces',
      '{"scopes":\u00A0{"read": {"description": "Reads:\u00A0all",\u00A0"tools": ["*"]}}}',
    ],
  ])('%s is the same as a clean one', async (_, file) => {
    const own = (await stack.tenant()).admin;
    expect((await own.put('config', { file })).changes).toHaveLength(1);
    for (const text of [CLEAN, file]) expect((await own.put('config', text)).changes).toEqual([]);
  });

  it.each([
    [CLEAN.replace('description: ', 'description:\u00A0'), 3, 'no-break space'],
    [CLEAN.replace('- ', '-\u00A0'), 5, 'no-break space'],
    [CLEAN.replace('- ', '– '), 5, 'hyphen'],
    [CLEAN.replace('"*"', '“*”'), 5, 'curly quotes'],
    [CLEAN.replace('"*"', '*'), 5, 'in quotes'],
    [CLEAN.replace('  read', '\tread'), 2, 'not tabs'],
    [CLEAN.replace('  read', '  \u200Bread'), 2, 'invisible'],
    [CLEAN.replace(/"Reads.*/, '!Reads all'), 3, 'in quotes'],
    [`\`\`\`\n${CLEAN}`, 1, 'never closed'],
    [`\`\`\`\n${CLEAN}\`\`\`\n\`\`\`\nroles: {}\n\`\`\``, 8, 'second'],
  ])('%j is refused with its line and cause', async (file, line, cause) => {
    for (const body of [file, { file }])
      expect((await preview(body)).body.errors?.[0]).toMatchObject({ line, message: expect.stringContaining(cause) });
  });
});
