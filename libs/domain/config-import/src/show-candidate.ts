import type { ImportedServer } from '@sluice/contracts';
import { findCredential } from '@sluice/redaction';
import type { Candidate } from './formats/model.ts';
import { isPlaceholder } from './placeholders.ts';

const HIDDEN = '***';
const SECRET_NAME = /key|token|secret|passw|pwd|auth|credential|header|cookie|^sig/i;
/** A long run of letters and digits, as in a key or a UUID. */
const OPAQUE = /^(?=.*\d)(?=.*[a-z])(?:.*[a-z\d]{20}|[\da-f-]{36}$)/i;
const MAX_SHOWN = 2048;

/** Describes a server for a report. Placeholders stay unfilled, and what looks like a secret in the address is hidden. */
export function showCandidate({ name, source, launch }: Candidate): Omit<ImportedServer, 'status'> {
  if ('url' in launch) return { name, source, url: showWord(launch.url), secretNames: namesOf(launch.headers) };
  const args = launch.args.map((arg, at) => {
    const flag = launch.args[at - 1] ?? '';
    const followsSecretFlag = /^--?[\w-]+$/.test(flag) && SECRET_NAME.test(flag) && !arg.startsWith('--');
    return followsSecretFlag ? hide(arg) : showWord(arg);
  });
  return { name, source, command: showWord(launch.command), args, secretNames: namesOf(launch.env) };
}

function namesOf(pairs: object): string[] {
  return Object.keys(pairs).filter((name) => /^[\w.-]+$/.test(name));
}

function showWord(word: string): string {
  if (word.length > MAX_SHOWN) return HIDDEN;
  if (word.includes('://')) return showUrl(word);
  const [, name, value] = /^([\w.-]+(?:=|: ))(.*)$/s.exec(word) ?? [];
  if (name && SECRET_NAME.test(name)) return `${name}${hide(value!)}`;
  return isSecret(word) ? hide(word) : word;
}

function showUrl(url: string): string {
  return url
    .replace(/(?<=:\/\/)[^/]*(?=@)/, hide)
    .replace(/(?<=[?&#;])([^=&#;]*=)([^&#;]*)/g, (pair, name: string, value: string) =>
      SECRET_NAME.test(name) || isSecret(value) ? `${name}${hide(value)}` : pair,
    )
    .replace(/(?<=[^/]\/)[^/?#]+/g, (segment) => (isSecret(segment) ? hide(segment) : segment));
}

function isSecret(text: string): boolean {
  return OPAQUE.test(text) || findCredential(text) !== undefined;
}

function hide(text: string): string {
  return isPlaceholder(text) ? text : HIDDEN;
}
