/** Writes as `\uXXXX` whatever could end a line or steer a terminal. */
export function spellOutControls(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
