import { getSystemErrorMap } from 'node:util';
import { messageOf } from '@sluice/contracts';

/** Says in plain words why a file could not be used. Node's own message leads with a code, and may lack the path. */
export function fileFault(error: unknown, path: string, verb: 'read' | 'write' | 'use' = 'read'): string {
  const { code, errno = 0 } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return `${path} is a folder, not a file.`;
  if (code === 'ENOENT' || code === 'ENOTDIR') {
    if (verb === 'read') return `There is no file ${path}.`;
    if (code === 'ENOTDIR') return `Cannot ${verb} ${path}: a part of that path is a file, not a folder.`;
    if (verb === 'write') return `Cannot write ${path}: there is no such folder.`;
  }
  if (code === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'mkdir')
    return `${path} is a file, not a folder.`;
  return `Cannot ${verb} ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}.`;
}

/** The cause is left off, since `explain` would print it after the plain words. */
export function fileError(...fault: Parameters<typeof fileFault>): Error {
  return new Error(fileFault(...fault));
}
