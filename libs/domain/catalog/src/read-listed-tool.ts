import { hash } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import { asObject, canonicalJson, isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import { argumentSchemaOf } from './definition.ts';
import { argumentsIn, safeNamesFor } from './display/argument-names.ts';
import { repairDefinition } from './display/repair-definition.ts';
import { hasRootConditions } from './display/simplify-schema.ts';
import { compileValidator } from './schema/compile-validator.ts';
import { isSound } from './schema/is-sound.ts';

export interface ListedTool {
  readonly tool: string;
  /** SHA-256 over the canonical JSON of all that the server said of the tool. */
  readonly hash: string;
  readonly json: string;
  readonly body: JsonObject;
}

/** Reads one entry of a server's list. A string says why it can't be served. */
export function readListedTool(entry: unknown): ListedTool | string {
  if (!isObject(entry) || typeof entry.name !== 'string' || entry.name === '') return 'An entry has no name.';
  const tool = entry.name;
  if (tool.length > LIMITS.toolNameLength || /\p{Cc}/u.test(tool) || !tool.isWellFormed()) {
    return `${JSON.stringify(tool.slice(0, 60))} is over ${LIMITS.toolNameLength} characters, or has control characters.`;
  }
  const json = stringifyJson(entry);
  if (Buffer.byteLength(json) > LIMITS.definitionBytes) {
    return `${tool} is over ${LIMITS.definitionBytes / 1024} KB.`;
  }
  return { tool, hash: hash('sha256', canonicalJson(entry)), json, body: entry };
}

export function warningsAbout({ tool, json, body }: ListedTool): string[] {
  const schema = asObject(body.inputSchema);
  const renamed = [...safeNamesFor(argumentsIn(schema)).values()];
  // Compiling takes milliseconds, or half a minute for 10,000 tools, so only a schema that may give a warning is compiled.
  const doubtful = json.includes('"pattern') || !isSound(schema);
  return [
    doubtful && compileValidator(argumentSchemaOf(body)).warning,
    schema.type !== 'object' && 'its input schema is not of type object, and is shown as one',
    renamed.length > 0 &&
      `model APIs refuse the names of some arguments, so they are listed as ${renamed.slice(0, 5).join(', ')}`,
    hasRootConditions(schema) &&
      'its input schema has conditions at the root, which Claude Code and the Anthropic API refuse, so they are shown in its description',
    isObject(body.outputSchema) &&
      !repairDefinition(body, schema).outputSchema &&
      'its output schema is not a valid schema of type object, for which some clients refuse the whole list, so it is withheld',
  ].flatMap((warning) => (warning ? [`${tool}: ${warning}.`] : []));
}
