import { asObject, type HeaderParam, headerParamsOf, type JsonObject, parseJson } from '@sluice/protocol';
import { argumentsIn, safeNamesFor } from './display/argument-names.ts';
import { repairInputSchema } from './display/repair-definition.ts';
import type { Pausable } from './slices/pausable.ts';
import { compileValidator, loadingValidator, type Validator } from './schema/compile-validator.ts';
import type { ValidatorCode } from './schema/generate-code.ts';

/** One immutable version of a tool. What is costly to work out from it is worked out on first use, and kept. */
export class Definition {
  readonly body: JsonObject;
  #inputSchema: JsonObject | undefined;
  #safeNames: ReadonlyMap<string, string> | undefined;
  #validator: Validator | undefined;
  #propertyValidator: Validator | undefined;
  #headerParams: readonly HeaderParam[] | undefined;

  constructor(
    readonly tool: string,
    readonly hash: string,
    json: string,
  ) {
    this.body = asObject(parseJson(json));
  }

  /** The input schema as valid JSON Schema 2020-12, under the server's own names. */
  get inputSchema(): JsonObject {
    return (this.#inputSchema ??= repairInputSchema(this.body.inputSchema));
  }

  /** The names under which arguments are listed if model APIs refuse their own. Most tools have none. */
  get safeNames(): ReadonlyMap<string, string> {
    return (this.#safeNames ??= safeNamesFor(argumentsIn(this.inputSchema)));
  }

  get validator(): Validator {
    return (this.#validator ??= compileValidator(argumentSchemaOf(this.body)));
  }

  get isCompiled(): boolean {
    return this.#validator !== undefined;
  }

  /** Makes `validator` ready from code that was generated for `argumentSchemaOf(body)`. */
  *loading(checking: ValidatorCode, explaining?: ValidatorCode): Pausable<void> {
    this.#validator ??= yield* loadingValidator(argumentSchemaOf(this.body), checking, explaining);
  }

  /** Judges each argument by itself, and so can judge some without the others. */
  get propertyValidator(): Validator {
    const { $schema, $id, $defs, definitions, properties } = asObject(this.body.inputSchema);
    return (this.#propertyValidator ??= compileValidator({ $schema, $id, $defs, definitions, properties }));
  }

  /** Undefined unless it is of type object, the only kind that is listed. */
  get outputSchema(): JsonObject | undefined {
    const schema = asObject(this.body.outputSchema);
    return schema.type === 'object' ? schema : undefined;
  }

  get headerParams(): readonly HeaderParam[] {
    return (this.#headerParams ??= headerParamsOf(asObject(this.body.inputSchema)));
  }
}

/** Arguments are always an object, so a schema that names another type is mistaken, and would refuse every call. */
export function argumentSchemaOf(body: JsonObject): JsonObject {
  return { ...asObject(body.inputSchema), type: 'object' };
}
