import { cp, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { lockFolder } from '../src/index.ts';

let scratch: string;
let folder: string;

beforeEach(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'sluice-lock-'));
  folder = join(scratch, 'data');
});
afterEach(() => rm(scratch, { recursive: true }));

it('refuses a second holder until the first lets go', async () => {
  const release = await lockFolder(folder);
  await expect(lockFolder(folder)).rejects.toMatchObject({ code: 'folder.locked' });

  await release();
  await expect(lockFolder(folder)).resolves.toBeTypeOf('function');
});

it('lets in one of several that arrive together', async () => {
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => lockFolder(folder)));
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

it('ignores a claim whose process id has passed to another process', async () => {
  const release = await lockFolder(folder);
  const [claim] = await readdir(folder);
  await release();
  await writeFile(join(folder, claim!.replace(String(process.pid), String(process.ppid))), '');

  await lockFolder(folder);
  expect(await readdir(folder)).toHaveLength(1);
});

it('does not hold a copy of the folder', async () => {
  await lockFolder(folder);
  await cp(folder, join(scratch, 'copy'), { recursive: true });
  await expect(lockFolder(join(scratch, 'copy'))).resolves.toBeTypeOf('function');
});
