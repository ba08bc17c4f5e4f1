const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)\s*=(.*)$/s;
/** The end of a value in base64 that an editor has wrapped looks like a name with no value. */
const WRAPPED_END = /^(?=.*[a-z])[A-Za-z\d]+={1,2}$/;

/**
 * Reads the wanted names from `NAME=value` lines. Each gets its whole value, or the file is refused. Node's `parseEnv`
 * and dotenv both cut a value at `#`, and skip a line that they can't read. No error quotes the file.
 */
export function readSecrets(file: string, text: string, wanted: ReadonlySet<string>): Map<string, string> {
  const lines = text.split(/\r\n?|\n/);
  const secrets = new Map<string, string>();
  const refusal = (at: number, cause: string) => new Error(`${file}, line ${at + 1}: ${cause}`);

  for (let at = 0; at < lines.length; at++) {
    if (/^\s*(#|$)/.test(lines[at]!)) continue;
    const [, name, rest = ''] = ASSIGNMENT.exec(lines[at]!) ?? [];
    if (!name) throw refusal(at, 'This is not NAME=value. Put a value of several lines in quotes.');

    const first = at;
    const quote = /^\s*(["'`])/.exec(rest)?.[1];
    let value: string, fault: string | undefined;
    if (quote) {
      const parts = [rest.trimStart().slice(1)];
      while (!parts.at(-1)!.includes(quote)) {
        if (++at === lines.length) throw refusal(first, `The quote that opens the value of ${name} is never closed.`);
        parts.push(lines[at]!);
      }
      const quoted = parts.join('\n');
      const end = quoted.indexOf(quote);
      value = quote === '"' ? quoted.slice(0, end).replaceAll('\\n', '\n') : quoted.slice(0, end);
      const after = quoted.slice(end + 1);
      const isWhole = after.trim() === '' || (/^\s+#/.test(after) && !after.includes(quote));
      // A quote left open would take in the lines after it, which may be wanted.
      if (!isWhole && (wanted.has(name) || at > first))
        fault = 'goes on after its closing quote. Put it in a kind of quotes that it does not hold.';
    } else {
      value = rest.trim();
      if (wanted.has(name)) fault = doubtAbout(rest, lines[at + 1]?.trim() ?? '');
    }
    if (fault) throw refusal(first, `The value of ${name} ${fault}`);
    if (wanted.has(name)) secrets.set(name, value);
  }
  return secrets;
}

function doubtAbout(unquoted: string, nextLine: string): string | undefined {
  if (/\s#/.test(unquoted)) return 'has a # after a space, which may begin a comment. Put the value in quotes.';
  if (/^\s*[“”„‘’]/.test(unquoted)) return 'is in curly quotes. Use straight ones.';
  if (/\p{Cf}/u.test(unquoted.trim())) return 'has an invisible character. Remove it, or put the value in quotes.';
  if (WRAPPED_END.test(nextLine)) return 'seems to go on in the next line. Join them, or put the value in quotes.';
  return undefined;
}
