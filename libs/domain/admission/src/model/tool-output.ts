import { type CatalogTool, compileValidator, type Validator } from '@sluice/catalog';
import { asObject, type JsonObject } from '@sluice/protocol';

/** What a tool's results are held to. It is plain JSON, so that another thread can be given it. */
export interface ToolOutput {
  /** The server's own output schema, if it is of type object, the only kind that is listed. */
  readonly schema?: JsonObject | undefined;
  /** The one that clients have. */
  readonly listedSchema?: unknown;
  /** The values of the pinned arguments that callers may not see. */
  readonly hiddenValues: readonly unknown[];
}

const outputs = new WeakMap<CatalogTool, ToolOutput>();
const validators = new WeakMap<JsonObject, Validator>();

export function outputOf(tool: CatalogTool): ToolOutput {
  let output = outputs.get(tool);
  if (!output) {
    const schema = asObject(tool.definition.body.outputSchema);
    const hiddenValues = tool.hiddenArguments.map((name) => tool.pinned![name]);
    output =
      schema.type === 'object' ? { schema, listedSchema: tool.shown.outputSchema, hiddenValues } : { hiddenValues };
    outputs.set(tool, output);
  }
  return output;
}

export function validatorOf(schema: JsonObject): Validator {
  let validator = validators.get(schema);
  if (!validator) validators.set(schema, (validator = compileValidator(schema)));
  return validator;
}
