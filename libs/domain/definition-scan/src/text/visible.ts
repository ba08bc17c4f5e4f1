import { LIMITS } from '@sluice/contracts';

const UNSEEN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Makes text safe for a terminal and for PostgreSQL: no escape sequence, NUL or half of a character is left. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)!.toString(16).toUpperCase()}}`);
}

export function excerptOf(text: string): string {
  const start = text.replace(/[ \t\r\n]+/g, ' ').trim();
  const shown = visible(start.slice(0, LIMITS.excerptLength + 1));
  return shown.length > LIMITS.excerptLength ? `${shown.slice(0, LIMITS.excerptLength - 1).toWellFormed()}…` : shown;
}
