import { ask } from '../process/ask.ts';
import { BackupError } from './backup-error.ts';

/** Sluice never generates a passphrase: a scheduled job would drop it with its output, and every backup would be useless. */
export async function passphraseToEncrypt(): Promise<string> {
  const given = process.env.SLUICE_BACKUP_PASSPHRASE;
  if (given) return given;
  const typed = await prompt(
    'A passphrase for the backup: ',
    'A backup opens every secret, so it is encrypted, and none was written. Set SLUICE_BACKUP_PASSPHRASE ' +
      '(`openssl rand -base64 24` makes one), and keep a copy away from this machine.',
  );
  if ((await prompt('The same again: ', 'The passphrase was not repeated.')) === typed) return typed;
  throw new BackupError('backup.wrong_passphrase', 'The two passphrases differ, and no backup was written.');
}

export async function passphraseToOpen(file: string): Promise<string> {
  return (
    process.env.SLUICE_BACKUP_PASSPHRASE ||
    prompt(`The passphrase of ${file}: `, `${file} is encrypted. Give its passphrase as SLUICE_BACKUP_PASSPHRASE.`)
  );
}

async function prompt(question: string, refusal: string): Promise<string> {
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  const typed = hasTerminal ? await ask(question, { hidden: true }).catch(() => '') : '';
  if (!typed) throw new BackupError('backup.no_passphrase', refusal);
  return typed;
}
