const SECRET_WORD =
  /^(\w*(key|token|secret|password|passwd|passphrase|credentials?)|pass|pwd|pw|pat|auth|authorization|bearer|cookie|sig|signature|jwt)$/;
/** These keys name something, and open nothing. */
const PLAIN_KEY = /(^| )(no \w+|(project|space|issue|public|sort|primary|partition|cache) key)$/;
const SETTING_WORD =
  /^(ids?|name|(pg)?(user|host|port|database)|username|owner|repository|cluster|namespace|accept|email|url|uri|endpoint|hostname|domain|region|zone|project|org|organization|team|workspace|account|tenant|repo|bucket|db|schema|index|collection|model|version|env|mode|type|method|level|format|language|lang|locale|timezone|tz|agent|dir|directory|folder|file|path|home|tools|toolsets|scopes?)$/;

/** What the name of a header, a variable, an option or a parameter says of its value. Its last word counts most. */
export function natureOf(name: string): 'secret' | 'setting' | 'unknown' {
  const words = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  if (PLAIN_KEY.test(words.join(' ')) || SETTING_WORD.test(words.at(-1) ?? '')) return 'setting';
  return words.some((word) => SECRET_WORD.test(word)) ? 'secret' : 'unknown';
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function isMixed(text: string): boolean {
  return /\d/.test(text) && /[a-z]/i.test(text);
}

/** Whether a word looks drawn at random, as a key does. */
export function isOpaque(word: string): boolean {
  const changesOfCase = word.match(/[a-z][A-Z]|[A-Z]{2}[a-z]/g)?.length ?? 0;
  return (
    UUID.test(word) ||
    (word.match(/[a-z\d]{16,}/gi) ?? []).some(isMixed) ||
    (word.length >= 20 && changesOfCase >= (/\d/.test(word) ? 3 : word.length / 4))
  );
}
