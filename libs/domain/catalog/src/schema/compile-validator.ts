import { messageOf } from '@sluice/contracts';
import { canonicalJson, type JsonObject, withDoubles } from '@sluice/protocol';
import { Ajv2020, type ErrorObject, type KeywordDefinition, type ValidateFunction } from 'ajv/dist/2020.js';
import { countSteps, renewBudget } from './budget.ts';
import { Patterns } from './patterns.ts';
import { prepareSchema } from './prepare-schema.ts';

export interface Validator {
  /** What is wrong with the arguments, in words. Empty when they fit. */
  readonly faultsOf: (args: JsonObject) => string[];
  readonly warning: string | undefined;
}

const MAX_FAULTS = 8;

/** Below these keywords, a subschema that passes can make the whole fail. */
const INVERTING = /"(not|oneOf|if|patternProperties|maxContains)":/;

/** This replaces Ajv's own `uniqueItems`, which compares every pair of items. */
const uniqueItems: KeywordDefinition = {
  keyword: 'uniqueItems',
  type: 'array',
  errors: false,
  error: { message: 'must not have duplicate items' },
  validate: (wanted: boolean, items: unknown[]) =>
    // Beyond 2^53 two different numbers may have been rounded to one, so the server is left to judge.
    !wanted ||
    new Set(items.map((item, index) => (isRounded(item) ? index : canonicalJson(item)))).size === items.length,
};

function isRounded(item: unknown): boolean {
  return typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER;
}

/** This never throws. If a schema can't be compiled, its tool's arguments go unchecked. */
export function compileValidator(schema: JsonObject): Validator {
  const patterns = new Patterns();

  // Each schema gets its own instance, so that no `$id` is shared. With no loader, a network `$ref` doesn't resolve.
  const compile = (allErrors: boolean) =>
    new Ajv2020({
      allErrors,
      strict: false,
      meta: false,
      validateSchema: false,
      validateFormats: false,
      inlineRefs: false,
      ownProperties: true,
      multipleOfPrecision: 8,
      logger: false,
      code: { optimize: false, regExp: patterns.engine },
    })
      .removeKeyword('uniqueItems')
      .addKeyword(uniqueItems)
      .addKeyword(countSteps)
      .compile(prepareSchema(schema));

  try {
    const validate = compile(false);
    let explain: ValidateFunction | undefined;
    const faultsOf = (args: JsonObject): string[] => {
      const value = withDoubles(args);
      patterns.guessed = false;
      renewBudget();
      try {
        if (validate(value)) return [];
        // The fault may come from a pattern that was assumed to match, so the server is left to judge.
        if (patterns.guessed && INVERTING.test(JSON.stringify(schema))) return [];
        // Listing every fault of a huge value would take more memory than the value.
        const source = JSON.stringify(value).length > 100_000 ? validate : (explain ??= compile(true));
        renewBudget();
        source(value);
        return [...new Set(source.errors?.slice(0, 100).map(describe))].slice(0, MAX_FAULTS);
      } catch {
        return ['the arguments take too long to check against the schema'];
      }
    };
    const warning = 'a pattern needs backtracking, is too large or is not valid, so the server alone checks it';
    return { faultsOf, warning: patterns.incomplete ? warning : undefined };
  } catch (error) {
    return { faultsOf: () => [], warning: `its arguments are not checked: ${messageOf(error).slice(0, 200)}` };
  }
}

function describe({ instancePath, keyword, message, params }: ErrorObject): string {
  const place = instancePath ? instancePath.slice(1).replaceAll('/', '.') : 'arguments';
  const particular: unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues;
  const fault = `${place} ${message ?? `fails ${keyword}`}${particular ? `: ${JSON.stringify(particular)}` : ''}`;
  return fault.slice(0, 300);
}
