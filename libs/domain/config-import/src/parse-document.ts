import { Problem } from '@sluice/contracts';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse, TomlError } from 'smol-toml';
import { isTable, type Table } from './formats/model.ts';
import { fencesIn, ODD_SPACE, withPlainJsonSpaces, withPlainLines } from './pasted-text.ts';

const TOML_LINE = /^[ \t]*(\[{1,2}[A-Za-z_][^\n,]*\][ \t]*(#.*)?$|[\w.-]+[ \t]*=)/m;
const FRAGMENT = /^"[^"\n]*"\s*:/;

/** JSON with comments, a piece cut out of it, or TOML, also in a Markdown fence. No error quotes the file. */
export function parseDocument(file: string): Table {
  // Web pages indent with no-break spaces.
  const text = unfence(withPlainLines(file).replace(/^[^\S\n]+/gm, (indent) => ' '.repeat(indent.length)));
  const start = text.replace(/^[ \t]*\/\/.*/gm, '').trimStart();
  if (start === '') throw new Problem('import.empty', 'The file is empty.');
  try {
    if (!/^[{/]/.test(start) && TOML_LINE.test(text)) return parseToml(text);
    if (!/^[{["/]/.test(start)) throw new Problem('import.unreadable', 'The file is neither JSON nor TOML.');
    const document = parseJsonc(withPlainJsonSpaces(FRAGMENT.test(start) ? `{${text}\n}` : text));
    if (isTable(document)) return document;
    throw new Problem('import.empty', "The file is JSON, but not an object, as a client's configuration is.");
  } catch (error) {
    throw error instanceof RangeError ? new Problem('import.unreadable', 'The file is nested too deeply.') : error;
  }
}

/** A README often shows how to install before it shows the configuration. */
function unfence(text: string): string {
  const fences = fencesIn(text, 3).filter(({ closed }) => closed);
  return (fences.find(({ isData }) => isData) ?? fences[0])?.content() ?? text;
}

function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return tree && getNodeValue(tree);
  const line = text.slice(0, first.offset).split('\n').length;
  throw unreadable('JSON', line, causeOf(first, text.slice(first.offset, first.offset + first.length)));
}

function causeOf({ error }: ParseError, token: string): string {
  const code = printParseErrorCode(error);
  if (/^[“”‘’']/.test(token)) return 'use straight double quotes';
  if (/\p{Cf}/u.test(token)) return 'remove an invisible character';
  if (/^(\.\.\.|…)/.test(token)) return 'remove the dots that stand for more';
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') return 'write each backslash twice';
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

function parseToml(text: string): Table {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = text.split('\n')[error.line - 1] ?? '';
    if (ODD_SPACE.test(line)) throw unreadable('TOML', error.line, 'type a plain space in place of the no-break one');
    throw unreadable('TOML', error.line, /[“”‘’]/.test(line) ? 'use straight quotes' : `see column ${error.column}`);
  }
}

function unreadable(syntax: string, line: number, cause: string): Problem {
  const message = `Line ${line} is not valid ${syntax}: ${cause}.`;
  return new Problem('import.unreadable', message, [{ field: 'file', message, line }]);
}
