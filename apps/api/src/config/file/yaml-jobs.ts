import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, stringify } from 'yaml';
import type { Path } from './places.ts';
import { yamlToJson } from './read-yaml.ts';

/** All work on YAML, which takes about 3 ms a kilobyte. Arguments and results are plain data, so that a thread can do it. */
export const YAML_JOBS = { yamlToJson, jsonToYaml, linesOf };

function jsonToYaml(json: string): string {
  // Integers are read as BigInt, so that a pinned argument keeps every digit.
  const exact: unknown = parseDocument(json, { intAsBigInt: true, uniqueKeys: false }).toJS();
  return stringify(exact, { lineWidth: 0, aliasDuplicateObjects: false });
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
