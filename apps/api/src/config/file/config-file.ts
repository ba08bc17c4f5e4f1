import { ConfigDocument, ConfigUpload, type FieldError, Problem, type ProblemCode } from '@sluice/contracts';
import { canonicalJson, isObject, type JsonObject, parseJson, stringifyJson, tryParseJson } from '@sluice/protocol';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, stringify } from 'yaml';
import type { z } from 'zod';
import { fieldErrors, MAX_ERRORS } from '../../http/validation.pipe.ts';
import type { Path } from './places.ts';
import { yamlToJson } from './read-yaml.ts';

export interface Fault {
  readonly path: Path;
  readonly message: string;
}

export function faultsOf({ issues }: z.ZodError, below: Path = []): Fault[] {
  return issues.slice(0, MAX_ERRORS).flatMap((issue) => {
    const keys = issue.code === 'unrecognized_keys' ? issue.keys : [];
    return fieldErrors(issue).map(({ message }, index) => ({
      path: [...below, ...issue.path.map(String), ...keys.slice(index, index + 1)],
      message,
    }));
  });
}

export function toYaml(document: JsonObject): string {
  // By way of its JSON, so that a frozen number keeps every digit.
  const exact: unknown = parseDocument(stringifyJson(document), { intAsBigInt: true, uniqueKeys: false }).toJS();
  return stringify(exact, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** A configuration to apply, which can say on which line a fault is. */
export class ConfigFile {
  readonly document: JsonObject;

  constructor(
    given: unknown,
    readonly secrets: Readonly<Record<string, string>> = {},
    private readonly text?: string,
  ) {
    if (!isObject(given))
      throw new Problem('request.invalid', 'A configuration is a map, with keys such as servers and roles.');
    const { error } = ConfigDocument.safeParse(given);
    if (error) throw this.problem('request.invalid', faultsOf(error));
    this.document = given;
  }

  /** From a configuration or an upload, each either parsed or as YAML or JSON. */
  static of(body: unknown): ConfigFile {
    const text = typeof body === 'string' ? body : undefined;
    const given = text === undefined ? body : parse(text);
    const { data: upload } = ConfigUpload.safeParse(given);
    return upload ? new ConfigFile(parse(upload.file), upload.secrets, upload.file) : new ConfigFile(given, {}, text);
  }

  problem(code: ProblemCode, faults: readonly Fault[]): Problem {
    const lineCounter = new LineCounter();
    const yaml =
      this.text === undefined
        ? undefined
        : parseDocument(this.text, { lineCounter, uniqueKeys: false, prettyErrors: false });
    const errors: FieldError[] = faults.slice(0, MAX_ERRORS).map(({ path, message }) => ({
      field: path.join('.').slice(0, 400),
      message,
      line: yaml && lineCounter.linePos(offsetOf(yaml, path)).line,
    }));
    const lines = errors.map(({ field, message, line }) => `${line ? `Line ${line}, ` : ''}${field}: ${message}`);
    return new Problem(code, lines.join('\n'), errors);
  }
}

function parse(text: string): unknown {
  const json = tryParseJson(text);
  return json === undefined ? parseJson(yamlToJson(text)) : parseJson(canonicalJson(json));
}

/** Of the deepest thing on the path that the file has. */
function offsetOf({ contents }: Document, path: Path): number {
  let node: unknown = contents;
  let offset = contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const item: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(item)) break;
    offset = item.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}
