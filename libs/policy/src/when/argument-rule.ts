import { Environment, EvaluationError, ParseError, type ParseResult } from '@marcbachmann/cel-js';
import { sizeOfPattern } from '@sluice/catalog';
import { LIMITS } from '@sluice/contracts';
import type { JsonObject } from '@sluice/protocol';
import { RE2JS } from 're2js';
import { CelValues, UnfitValue } from './cel-values.ts';
import { LOOPS, type Outline, outline } from './outline.ts';

/** What a rule knows of the caller. */
export interface RulePrincipal {
  readonly name: string;
  readonly kind: string;
  readonly roles: readonly string[];
  readonly email?: string;
}

/** The message is for the person who wrote the rule. */
export class InvalidRule extends Error {}

/** True, false, or why the rule has no answer. */
export type RuleAnswer = boolean | string;

const LANGUAGE = new Environment({ homogeneousAggregateLiterals: false, limits: { maxDepth: 32 } })
  .registerVariable('args', 'map<string, dyn>')
  .registerVariable({
    name: 'principal',
    schema: { name: 'string', kind: 'string', roles: 'list<string>', email: 'string' },
  });

/** From the end of a receiver to the name of its method. */
const BEFORE_METHOD = /^(?:[\s).]|\/\/.*)*/;

/** A grant's `when`, compiled. */
export class ArgumentRule {
  private readonly outline: Outline;
  private readonly program: ParseResult;
  private readonly patterns = new Map<string, RE2JS>();
  private stepsLeft = 0;
  private stepsPerItem = 0;

  /** @throws InvalidRule */
  constructor(source: string) {
    this.outline = outline(parseChecked(source).ast);
    const { forbidden, methodCalls } = this.outline;
    if (forbidden) throw new InvalidRule(`A rule can't use ${forbidden}().`);
    for (const { args } of methodCalls) {
      if (args[0] !== 'matches') continue;
      const [pattern] = args[2];
      if (pattern?.op !== 'value' || typeof pattern.args !== 'string')
        throw new InvalidRule('matches() takes a pattern that is written out in the rule.');
      this.patterns.set(pattern.args, compilePattern(pattern.args));
    }
    this.program = LANGUAGE.clone()
      .registerFunction('string.linear_matches(string): bool', (text: string, pattern: string) =>
        this.matches(text, pattern),
      )
      .registerFunction('dyn.metered(): dyn', (items: unknown) => this.metered(items))
      .parse(withMeters(source, this.outline));
  }

  judge(args: JsonObject, principal: RulePrincipal): RuleAnswer {
    const { fields, nodeCount } = this.outline;
    try {
      const values = new CelValues();
      const read = values.of(
        fields ? Object.fromEntries(Object.entries(args).filter(([name]) => fields.has(name))) : args,
      );
      this.stepsLeft = LIMITS.ruleSteps;
      this.stepsPerItem = nodeCount * (1 + values.size / 1000);
      const answer: unknown = this.program({ args: read, principal });
      if (this.stepsLeft < 0) return 'the arguments that it reads are too large';
      return typeof answer === 'boolean' ? answer : 'it is neither true nor false';
    } catch (error) {
      if (error instanceof UnfitValue) return error.message;
      // The library's own message may quote a value.
      return error instanceof EvaluationError && error.code === 'no_such_key'
        ? 'a value that it reads is missing'
        : "a value that it reads doesn't fit";
    }
  }

  // Neither throws when the steps run out, since CEL's `||` and loops swallow errors and carry on.
  private matches(text: string, pattern: string): boolean {
    const program = this.patterns.get(pattern)!;
    this.stepsLeft -= (program.programSize() * text.length) / 5;
    return this.stepsLeft >= 0 && program.test(text);
  }

  private metered(items: unknown): unknown {
    const count = items instanceof Map ? items.size : Array.isArray(items) ? items.length : 0;
    this.stepsLeft -= count * this.stepsPerItem;
    return this.stepsLeft >= 0 ? items : [];
  }
}

function parseChecked(source: string): ParseResult {
  try {
    const parsed = LANGUAGE.parse(source);
    const { error, type } = parsed.check();
    if (error) throw new InvalidRule(error.summary);
    if (type !== 'bool' && type !== 'dyn') throw new InvalidRule(`A rule must be true or false, and this is ${type}.`);
    return parsed;
  } catch (error) {
    throw error instanceof ParseError ? new InvalidRule(error.summary) : error;
  }
}

function compilePattern(pattern: string): RE2JS {
  if (sizeOfPattern(pattern) > LIMITS.rulePatternInstructions) throw new InvalidRule('The pattern is too large.');
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    throw new InvalidRule(`Not a pattern in RE2's syntax: ${(error as Error).message}`);
  }
}

/** The library's `matches` backtracks, its loops have no budget, and neither can be replaced under its own name. */
function withMeters(source: string, { methodCalls }: Outline): string {
  return methodCalls
    .filter(({ args: [name] }) => name === 'matches' || LOOPS.has(name))
    .map(({ args: [name, { end }] }) => ({
      at: end + BEFORE_METHOD.exec(source.slice(end))![0].length,
      prefix: name === 'matches' ? 'linear_' : 'metered().',
    }))
    .toSorted((a, b) => b.at - a.at)
    .reduce((text, { at, prefix }) => text.slice(0, at) + prefix + text.slice(at), source);
}
