import { LIMITS, Problem } from '@sluice/contracts';
import { isObject, type JsonObject, parseJson, stringifyJson } from '@sluice/protocol';
import {
  type Alias,
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  LineCounter,
  type Pair,
  type ParsedNode,
  parseDocument,
} from 'yaml';

const OPTIONS = {
  schema: 'core',
  resolveKnownTags: false,
  intAsBigInt: true,
  uniqueKeys: false,
  prettyErrors: false,
} as const;
const TOO_DEEP = `The file is nested more than ${LIMITS.jsonDepth} levels deep.`;

const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: 'put a value that begins with * or & in quotes',
  BAD_DQ_ESCAPE: 'write each backslash twice, or use single quotes',
  BAD_INDENT: 'the indent does not match the lines around it, or a bracket is not closed',
  BAD_SCALAR_START: 'put a value that begins with a sign such as @ or % in quotes',
  BLOCK_AS_IMPLICIT_KEY: 'check the indent of the next line, and put a value that holds ": " in quotes',
  MISSING_CHAR: 'a closing quote, a comma, a colon or the space after it is missing',
  MULTILINE_IMPLICIT_KEY: 'a key needs a colon and a space after it',
  MULTIPLE_DOCS: 'a second document begins here, and a file holds one',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
};

export function yamlToJson(text: string): string {
  try {
    const json = stringifyJson(new YamlReader().read(text));
    // Parsing applies the bound on nesting that everything stored has.
    parseJson(json);
    return json;
  } catch (error) {
    if (error instanceof RangeError || error instanceof SyntaxError) throw new Problem('request.invalid', TOO_DEEP);
    throw error;
  }
}

/** The library's own check of keys takes quadratic time, and its aliases exponential time. */
class YamlReader {
  private readonly lineCounter = new LineCounter();
  private readonly anchors = new Map<string, { value: unknown; length: number }>();
  /** The length of what has been read so far, with its aliases written out. */
  private length = 0;

  read(text: string): unknown {
    const { contents, errors } = parseDocument(text, { ...OPTIONS, lineCounter: this.lineCounter });
    const [error] = errors;
    if (!error) return this.valueAt(contents);
    // The parser's own message may quote the file, which may hold a secret.
    const what = CAUSES[error.code] ?? error.code.toLowerCase().replaceAll('_', ' ');
    throw this.problem(error.pos, `This is not valid YAML or JSON (${what}).`);
  }

  private valueAt(node: ParsedNode | null): unknown {
    if (!node) return null;
    if (isAlias(node)) {
      const anchor = this.anchors.get(node.source);
      if (!anchor) throw this.problem(node.range, 'This alias has no anchor before it.');
      this.grow(node, anchor.length);
      return anchor.value;
    }
    // The parser would drop the first word of a value such as `!abc def`.
    if (node.tag?.startsWith('!') && node.tag !== '!' && isScalar(node))
      throw this.problem(node.range, 'Put a value that begins with ! in quotes.');
    const before = this.length;
    const value = this.contentOf(node);
    this.grow(node, typeof value === 'string' ? value.length + 1 : 1);
    if (node.anchor) this.anchors.set(node.anchor, { value, length: this.length - before });
    return value;
  }

  private contentOf(node: Exclude<ParsedNode, Alias.Parsed>): unknown {
    if (isMap(node)) return this.mapOf(node, node.items);
    if (!isScalar(node)) return node.items.map((item) => this.valueAt(item));
    const { value } = node;
    if (typeof value === 'number' && !Number.isFinite(value))
      throw this.problem(node.range, 'This number is not finite.');
    if (typeof value !== 'bigint') return value;
    this.grow(node, node.source.length);
    return parseJson(String(value));
  }

  private mapOf(map: ParsedNode, pairs: readonly Pair<ParsedNode, ParsedNode | null>[]): JsonObject {
    const own = new Map<string, unknown>();
    const merged: unknown[] = [];
    for (const { key, value } of pairs) {
      const given = this.valueAt(key);
      if (isObject(given) || Array.isArray(given)) throw this.problem(key.range, 'A key must be text. Quote this.');
      const name = typeof given === 'string' ? given : stringifyJson(given);
      if (own.has(name)) throw this.problem(key.range, 'This key is given twice.');
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') merged.push(this.valueAt(value));
      else own.set(name, this.valueAt(value));
    }
    for (const source of merged.flat()) {
      if (!isObject(source)) throw this.problem(map.range, 'Only maps can be merged with <<.');
      const entries = Object.entries(source);
      this.grow(map, entries.length);
      for (const [name, value] of entries) if (!own.has(name)) own.set(name, value);
    }
    return Object.fromEntries(own);
  }

  private grow({ range }: ParsedNode, length: number): void {
    this.length += length;
    if (this.length > LIMITS.configExpandedLength)
      throw this.problem(
        range,
        `With its aliases written out, the file has over ${LIMITS.configExpandedLength} characters.`,
      );
  }

  private problem([offset]: readonly number[], message: string): Problem {
    const { line } = this.lineCounter.linePos(offset!);
    return new Problem('request.invalid', `Line ${line}: ${message}`, [{ field: 'body', message, line }]);
  }
}
