import { LIMITS } from '@sluice/contracts';
import { type JsonObject, withDoubles } from '@sluice/protocol';
import { STEP_KEYWORD } from './budget.ts';
import { mapSubschemas } from './map-subschemas.ts';
import { inCurrentDialect } from './older-dialects.ts';

/** Copies an untrusted schema, within bounds on its size, and translates older dialects into the current one. */
export function prepareSchema(schema: JsonObject): JsonObject {
  let nodes = 0;

  function prepare(node: JsonObject, depth: number): JsonObject {
    if (++nodes > LIMITS.schemaNodes) throw new Error(`it has more than ${LIMITS.schemaNodes} subschemas`);
    if (depth > LIMITS.schemaDepth) throw new Error(`it is nested more than ${LIMITS.schemaDepth} levels deep`);

    const prepared = mapSubschemas(inCurrentDialect(node), (child) => prepare(child, depth + 1));
    for (const [keyword, value] of Object.entries(prepared)) {
      if (IGNORED.has(keyword) || (value === null && keyword !== 'const')) delete prepared[keyword];
    }
    if (prepared.$ref ?? prepared.$dynamicRef ?? prepared.$recursiveRef) prepared[STEP_KEYWORD] = 1;
    else if (SCANNING.some((keyword) => keyword in prepared)) prepared[STEP_KEYWORD] = 0;
    return prepared;
  }

  return prepare(withDoubles(schema) as JsonObject, 1);
}

/** These keywords are annotations, or would change how the validator itself works. */
const IGNORED = new Set(['$async', '$schema', 'id', 'default', 'description', 'examples', 'title', STEP_KEYWORD]);

/** Keywords whose cost grows with the value or with their own size. */
const SCANNING = `additionalProperties allOf anyOf const contains enum items maxLength maxProperties minLength
  minProperties oneOf patternProperties propertyNames unevaluatedItems unevaluatedProperties uniqueItems`.split(/\s+/);
