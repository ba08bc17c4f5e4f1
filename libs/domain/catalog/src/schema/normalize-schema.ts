import { asObject, asString, type JsonObject, stringifyJson } from '@sluice/protocol';
import { mapSubschemas } from './map-subschemas.ts';
import { inCurrentDialect } from './older-dialects.ts';
import { mendReferences } from './references.ts';
import { withValidKeywords } from './valid-keywords.ts';

const CURRENT_DIALECT = 'https://json-schema.org/draft/2020-12/schema';
/** Most servers declare this dialect, and every client knows it. It stays on a schema that both dialects read alike. */
const DRAFT_7 = /^http:\/\/json-schema\.org\/draft-07\/schema#?$/;

/**
 * A schema as valid JSON Schema 2020-12, with every reference resolving within it. Model APIs refuse a whole request for one
 * invalid schema. What can't be translated is left out, so the result takes all that the original does.
 */
export function normalizeSchema(root: JsonObject): JsonObject {
  const normalized = mendReferences(normalizeNode(root, true), root, (target) => normalizeNode(target, false));
  const { $schema: dialect, ...rest } = normalized;
  if (dialect === undefined || dialect === CURRENT_DIALECT) return normalized;
  return DRAFT_7.test(asString(dialect)!) && stringifyJson(normalized) === stringifyJson(root) ? normalized : rest;
}

function normalizeNode(given: JsonObject, isRoot: boolean): JsonObject {
  const node = withValidKeywords(inCurrentDialect(given));
  if (!isRoot) {
    // Below the root these would change what references and keywords mean.
    delete node.$id;
    delete node.$schema;
  }
  return mapSubschemas(withPortablePatterns(node), (child) => normalizeNode(child, false));
}

/** A pattern that a validator would refuse is told to the model in words instead. */
function withPortablePatterns(node: JsonObject): JsonObject {
  if (typeof node.pattern === 'string' && !isPortable(node.pattern)) {
    node.description = [node.description, `Must match: ${node.pattern}`].filter(Boolean).join(' ');
    delete node.pattern;
  }
  if (!Object.keys(asObject(node.patternProperties)).every(isPortable)) {
    // Without the patterns, these would forbid the properties that they allowed.
    for (const keyword of ['patternProperties', 'additionalProperties', 'unevaluatedProperties']) delete node[keyword];
  }
  return node;
}

/** JavaScript's validators compile a pattern with the Unicode flag, and Python's know no classes such as `\p{L}`. */
function isPortable(pattern: string): boolean {
  try {
    return !/\\[pP]\{/.test(pattern) && Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}
