import { mkdir, rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Stack, until } from '@sluice/testing';
import pg from 'pg';
import { expect } from 'vitest';
import { scratchFolder } from '../cli/run-sluice.ts';
import { Program } from './program.ts';

/** The write-ahead log must not fill it by itself, or there would be no room to make. */
const SIZE_BYTES = 512 * 2 ** 20;
const SEGMENTS_ON_DISK = SIZE_BYTES / (16 * 2 ** 20);

export type SmallDisk = Awaited<ReturnType<typeof mountSmallDisk>>;

/** A tmpfs in a mount namespace of its own, so that it needs no root, and goes when the test does. */
export async function mountSmallDisk(stack: Stack) {
  const mountPoint = join(await scratchFolder(stack), 'disk');
  await mkdir(mountPoint);
  const namespaces = process.getuid!() === 0 ? ['--mount'] : ['--mount', '--map-root-user'];
  const script = `mount -t tmpfs -o size=${SIZE_BYTES},mode=700 tmpfs "$0" && echo mounted && exec cat`;
  const args = [...namespaces, 'sh', '-c', script, mountPoint];
  const holder = await stack.own(new Program('unshare', args, (output) => output.includes('mounted'))).start();

  const folder = `/proc/${holder.pid}/root${mountPoint}`;
  const { blocks, bsize } = await statfs(folder);
  expect(blocks * bsize).toBe(SIZE_BYTES);
  const ballast = join(folder, 'ballast');

  async function fill(): Promise<void> {
    const bytes = Buffer.alloc(SIZE_BYTES);
    await expect(writeFile(ballast, bytes, { flag: 'a' })).rejects.toMatchObject({ code: 'ENOSPC' });
  }

  return {
    folder,
    /** A temporary file of PostgreSQL's may give back its room after the first round. */
    fill: () => until('the disk to fill', () => fill().then(async () => (await statfs(folder)).bavail === 0)),
    makeRoom: () => rm(ballast, { force: true }),
  };
}

/** Fills the disk, and goes through the segments that the write-ahead log has ready, until PostgreSQL needs a new one and panics. */
export async function fillWriteAheadLog(disk: SmallDisk, url: string): Promise<void> {
  // A full disk may take no new connection.
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  await disk.fill();
  const useUp = async () => {
    for (let segment = 0; segment < SEGMENTS_ON_DISK; segment++)
      await client.query(`SELECT pg_logical_emit_message(true, 'test', ''), pg_switch_wal()`);
  };
  // If another session is the first to need the segment, this one is only cut off.
  await expect(useUp()).rejects.toThrow(/No space left|terminated|not queryable|ECONNRESET|EPIPE/);
  await client.end();
}
