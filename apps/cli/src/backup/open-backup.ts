import { type FileHandle, open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { fileFault } from '../files/file-fault.ts';
import { BackupError, foreign } from './backup-error.ts';
import { AGE_HEADER, decrypt } from './encryption.ts';
import { openEnvelope } from './envelope.ts';
import type { Job } from './job.ts';
import { passphraseToOpen } from './passphrase.ts';

/** The sections of a backup: one that is encrypted, one that `age` has opened, or one from before backups were encrypted. */
export async function openBackup(name: string, job: Job): Promise<Readable> {
  const file = job.closers.own(await openFile(name));
  const stats = await file.stat();
  if (stats.isDirectory()) throw new BackupError('backup.no_file', `${name} is a folder, not a file.`);
  if (!stats.isFile()) throw foreign(name);
  const { buffer } = await file.read({ buffer: Buffer.alloc(AGE_HEADER.length), position: 0 });
  const passphrase = buffer.toString() === AGE_HEADER ? await passphraseToOpen(name) : undefined;

  job.show(`Checking ${name}`);
  const read = () => {
    const stored = file.createReadStream({ start: 0, autoClose: false });
    return passphrase === undefined ? stored : decrypt(stored, passphrase, { name, bytes: stats.size });
  };
  return openEnvelope(read, name, job.signal);
}

function openFile(name: string): Promise<FileHandle> {
  return open(name).catch((error: unknown) => {
    throw new BackupError('backup.no_file', fileFault(error, name));
  });
}
