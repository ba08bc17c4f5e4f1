import { LIMITS, messageOf } from '@sluice/contracts';
import { canonicalJson, type JsonObject, withDoubles } from '@sluice/protocol';
import { Ajv2020, type ErrorObject, type KeywordDefinition, type ValidateFunction } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import { prepareSchema, STEP_KEYWORD } from './prepare-schema.ts';

export interface Validator {
  /** What is wrong with the arguments, in words. Empty when they fit. */
  readonly faultsOf: (args: JsonObject) => string[];
  /** What is left unchecked, and why. */
  readonly warning: string | undefined;
}

const MOST_FAULTS = 8;

// Validation is synchronous, so one counter serves every validator.
let stepsLeft = 0;

/** References that fan out can make a small schema take exponential time. */
const countSteps: KeywordDefinition = {
  keyword: STEP_KEYWORD,
  before: '$ref',
  errors: false,
  validate() {
    if (--stepsLeft < 0) throw new RangeError('Out of steps.');
    return true;
  },
};

/** Ajv's own compares every pair of items. */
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

/** Never throws: a schema that can't be compiled costs its tool the check, and no more. */
export function compileValidator(schema: JsonObject): Validator {
  let warning: string | undefined;

  // Patterns run on a linear-time engine. One that needs backtracking is left to the server.
  function regExp(pattern: string): { test(text: string): boolean; toString(): string } {
    try {
      const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
      return { test: (text) => compiled.test(text), toString: () => pattern };
    } catch {
      warning = 'a pattern needs backtracking or is not valid, so the server alone checks it';
      return { test: () => true, toString: () => pattern };
    }
  }

  // An instance for each schema, so that no `$id` is shared. With no loader, a network `$ref` doesn't resolve.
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
      code: { optimize: false, regExp: Object.assign(regExp, { code: 're2js' }) },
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
      stepsLeft = LIMITS.validationSteps;
      try {
        if (validate(value)) return [];
        // Listing every fault of a huge value would take more memory than the value.
        const source = JSON.stringify(value).length > 100_000 ? validate : (explain ??= compile(true));
        stepsLeft = LIMITS.validationSteps;
        source(value);
        return [...new Set(source.errors?.slice(0, 100).map(describe))].slice(0, MOST_FAULTS);
      } catch {
        return ['the arguments take too long to check against the schema'];
      }
    };
    return { faultsOf, warning };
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
