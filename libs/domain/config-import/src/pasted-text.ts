import { Problem } from '@sluice/contracts';

/** Web pages, chats and word processors put these where a space was typed. */
const ODD = String.raw`[\u00A0\u2000-\u200A\u202F\u205F\u3000]`;
export const ODD_SPACE = new RegExp(ODD);
const ODD_SPACES = new RegExp(ODD, 'g');
const JSON_STRING_OR_ODD = new RegExp(String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|${ODD}`, 'g');
/** A line of YAML up to its value: the indent, any dashes and the key. */
const YAML_LEAD = /^(?:[^\S\n]|-(?=\s))*(?:(?:"[^"\n]*"|'[^'\n]*'|[^\s"'#:]+):[^\S\n]+)?/gm;
const PASTED_INDENT = new RegExp(`^ ?${ODD}`, 'm');
const DATA = /^(|json[c5]?|ya?ml|toml)$/i;

export interface Fence {
  /** Whether its language is one that a configuration could be in. */
  readonly isData: boolean;
  readonly line: number;
  readonly closed: boolean;
  /** The text before the fence becomes empty lines, so that errors give the file's own line numbers. */
  content(): string;
}

/** A program that sends a file as a string may leave U+FEFF at its start. */
export function withPlainLines(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** The Markdown fences that are indented by at most `maxIndent`. */
export function fencesIn(text: string, maxIndent: number): Fence[] {
  const lines = text.split('\n');
  const fences: Fence[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, indent = '', marks, language = ''] = /^( *)(`{3,}(?=[^`]*$)|~{3,}) *(\w*)/.exec(lines[at]!) ?? [];
    if (!marks || indent.length > maxIndent) continue;
    const line = at + 1;
    const closes = (each: string) => each.startsWith(marks, each.search(/\S/)) && each.search(/\S/) <= maxIndent;
    for (at++; at < lines.length && !closes(lines[at]!);) at++;
    const inside = lines.slice(line, at);
    const content = () => `${'\n'.repeat(line)}${inside.join('\n')}\n`;
    fences.push({ isData: DATA.test(language), line, closed: at < lines.length, content });
  }
  return fences;
}

/** The file, or what its one fence holds. To choose among several would leave the others out unseen. */
export function unfenceWhole(file: string): string {
  const text = withPlainLines(file);
  // An indented fence may be part of a description.
  const [fence, second] = fencesIn(text, 0).filter(({ isData }) => isData);
  if (second) throw refusal(second.line, 'A second Markdown fence begins here. Keep only one.');
  if (fence?.closed === false)
    throw refusal(fence.line, 'This Markdown fence is never closed, so the text may be cut.');
  return fence?.content() ?? text;
}

export function withPlainJsonSpaces(text: string): string {
  return ODD_SPACE.test(text) ? text.replace(JSON_STRING_OR_ODD, (found) => (found[0] === '"' ? found : ' ')) : text;
}

/** A configuration as it was before a page or a chat had it. Lines keep their numbers, and values their text. */
export function cleanYaml(file: string): string {
  const text = unfenceWhole(file);
  // No value can begin this near the margin, so such a space shows that the indents were replaced.
  return PASTED_INDENT.test(text) ? text.replace(YAML_LEAD, (lead) => lead.replace(ODD_SPACES, ' ')) : text;
}

/** Finds what the eye misses in YAML that was refused. It may be innocent, so it is never a reason to refuse. */
export function suspectInYaml(text: string): { line: number; message: string } | undefined {
  for (const [at, line] of text.split('\n').entries()) {
    const lead = line.match(YAML_LEAD)![0];
    const message = suspect(lead, line.slice(lead.length));
    if (message) return { line: at + 1, message };
  }
  return undefined;
}

function suspect(lead: string, value: string): string | undefined {
  if (ODD_SPACE.test(lead)) return 'This line has a no-break space or the like. Type a plain space in its place.';
  if (/^[\u200B-\u200F\u2060]/.test(value) || /\p{Cf}/u.test(lead))
    return 'This line has an invisible character. Type it again.';
  if (/^[[{]? ?[“”„‘’]/.test(value)) return 'This line has curly quotes. Use straight ones.';
  if (/^[–—•] /.test(value)) return 'This line has a dash or a bullet in place of a hyphen.';
  if (/^(```|~~~)/.test(value) && !lead.includes(':')) return 'This line is a Markdown fence. Remove it.';
  if (/^\/[/*]/.test(value) && !lead.includes(':')) return 'A comment must begin with #.';
  return undefined;
}

function refusal(line: number, message: string): Problem {
  return new Problem('request.invalid', `Line ${line}: ${message}`, [{ field: 'body', message, line }]);
}
