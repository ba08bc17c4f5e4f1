import { ReadableStream } from 'node:stream/web';
import { Decrypter, Encrypter } from 'age-encryption';
import { altered, BackupError, cut } from './backup-error.ts';

// The format is age's (https://age-encryption.org/v1), so its own program opens a backup too.
export const AGE_HEADER = 'age-encryption.org/';
/** age authenticates each piece of this size by itself. */
const PIECE_BYTES = 2 ** 16;

export async function* encrypt(plain: AsyncIterable<Uint8Array>, passphrase: string): AsyncGenerator<Uint8Array> {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  yield* await encrypter.encrypt(ReadableStream.from(plain));
}

export async function* decrypt(
  ciphertext: AsyncIterable<Uint8Array>,
  passphrase: string,
  { name, bytes }: { name: string; bytes: number },
): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  let unread = Infinity;
  try {
    const plain = await decrypter.decrypt(ReadableStream.from(ciphertext));
    // A length that no whole file can have makes `size` throw.
    unread = 0;
    unread = plain.size(bytes);
    for await (const piece of plain) {
      unread -= piece.length;
      yield piece;
    }
  } catch (error) {
    if (!(error instanceof Error) || 'syscall' in error) throw error;
    if (error.message.startsWith('no identity matched'))
      throw new BackupError('backup.wrong_passphrase', `This passphrase does not open ${name}.`);
    throw unread <= PIECE_BYTES ? cut(name) : altered(name);
  }
}
