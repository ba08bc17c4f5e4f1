import { Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Path } from './places.ts';
import { yamlToJson } from './read-yaml.ts';

/** All work on YAML, which takes about 3 ms a kilobyte. Arguments and results are plain data, so that a thread can do it. */
export const YAML_JOBS = { yamlToJson, jsonToYaml, linesOf };

/** The library writes these as they are, and other parsers refuse them or take them for line ends. */
const UNPRINTABLE = /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g;

function jsonToYaml(json: string): string {
  // Integers are read as BigInt, so that a pinned argument keeps every digit.
  const exact: unknown = parseDocument(json, { intAsBigInt: true, uniqueKeys: false }).toJS();
  const document = new Document(exact, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && scalar.value.search(UNPRINTABLE) >= 0) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return document.toString({ lineWidth: 0 }).replace(UNPRINTABLE, escaped);
}

function linesOf(text: string, paths: readonly Path[]): number[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  return paths.map((path) => lineCounter.linePos(offsetOf(document, path)).line);
}

/** Finds the deepest node on the path that the file has. */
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
