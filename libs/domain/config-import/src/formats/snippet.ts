import { type Entry, isTable, listOf, type Table, tableOf, textOf } from './model.ts';
import { entriesOf } from './server-table.ts';

/** A README shows servers by name with nothing around them, or one server's fields alone. */
export function snippet(document: Table): Entry[] {
  if (addressOf(document)) return [{ name: textOf(document.name) ?? guessName(document), fields: document }];
  // Other files have a `url` or a `command` too: a package's tracker, or Claude Code's status line.
  if (!Object.values(document).every(isTable)) return [];
  return entriesOf(document).filter(({ fields }) => addressOf(tableOf(fields)) && tableOf(fields).type !== 'command');
}

function addressOf({ url, httpUrl, serverUrl, command }: Table): string | undefined {
  return textOf(url ?? httpUrl ?? serverUrl ?? listOf(command)[0] ?? command);
}

/** The name comes from the host or the package, since other arguments may be secrets. */
function guessName(fields: Table): string {
  const words = [addressOf(fields), ...listOf(fields.command).slice(1), ...listOf(fields.args)].flatMap(
    (word) => textOf(word)?.split(' ') ?? [],
  );
  const [program = '', ...rest] = words;
  const operand = /^(npx|bunx|uvx)$/.test(program) ? rest.find((word) => !word.startsWith('-')) : program;
  const url = operand?.startsWith('mcp-remote') ? rest.find((word) => word.startsWith('http')) : operand;
  const host = URL.parse(url ?? '')?.hostname;
  if (host) return host.replace(/^(www|mcp|api)\./, '').replace(/\.[a-z]+$/, '');
  return (operand ?? program)
    .split(/[\\/]/)
    .at(-1)!
    .replace(/[@=].*/s, '');
}
