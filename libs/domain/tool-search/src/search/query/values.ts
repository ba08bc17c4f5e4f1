/** Each pattern has the word for its kind of value, which hints at the tool: a `#name` needs one that knows channels. */
const VALUES: readonly (readonly [RegExp, string])[] = [
  [/^["“`']/, ''],
  [/^(https?:\/\/|www\.)/i, 'url'],
  [/^[^@]+@[^@]+\.\w/, 'email'],
  [/^#\p{L}/u, 'channel'],
  [/^@\p{L}/u, 'user'],
  [/^[A-Z]{2,10}-\d+$/, 'issue'],
  [/^[A-Z]+(_[A-Z]+)+(=|$)/, 'variable'],
  [/\.(md|txt|pdf|docx?|xlsx?|pptx?|csv|json|ya?ml|png|jpe?g|zip|log|py|tsx?)$|^[~.]?\/./i, 'file'],
  [/^\P{L}*$|\d.*\d|^\d/u, ''],
];

/** An identifier is a value only in a sentence. Among keywords it is more likely a tool's name. */
const IDENTIFIER = /[\p{L}\d][-_/.][\p{L}\d]/u;
const DOTTED_APP = /^(cal|monday|fly|customer|incident)\.(com|io)$/i;

/** The kind is undefined for a word of the request, and empty for a value that hints at no tool. */
export function kindOfValue(token: string, form: 'keywords' | 'sentence'): string | undefined {
  const bare = token.slice(0, 200).replace(/^[([]+|[,.;:!?)\]]{1,4}$/g, '');
  const kind = VALUES.find(([pattern]) => pattern.test(bare))?.[1];
  return kind ?? (form === 'sentence' && IDENTIFIER.test(bare) && !DOTTED_APP.test(bare) ? '' : undefined);
}
