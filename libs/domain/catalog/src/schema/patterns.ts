import { LIMITS } from '@sluice/contracts';
import { RE2JS } from 're2js';
import { spend } from './budget.ts';

/** Matches one schema's patterns on a linear-time engine. A match that would be costly passes, and is left to the server. */
export class Patterns {
  incomplete = false;
  /** Some text has passed unmatched since this was last cleared. */
  guessed = false;
  private instructions = 0;
  private readonly programs = new Map<string, RE2JS | undefined>();

  /** Ajv takes a regular expression engine in this form. */
  readonly engine = (pattern: string): { test(text: string): boolean } => {
    if (!this.programs.has(pattern)) this.programs.set(pattern, this.compile(pattern));
    const program = this.programs.get(pattern);
    return { test: (text) => this.test(program, text) };
  };

  private compile(pattern: string): RE2JS | undefined {
    try {
      if (this.instructions + sizeOfPattern(pattern) <= LIMITS.patternInstructions) {
        const program = RE2JS.compile(RE2JS.translateRegExp(pattern));
        this.instructions += program.programSize();
        return program;
      }
    } catch {
      // The pattern needs backtracking, or is not valid.
    }
    this.incomplete = true;
    return undefined;
  }

  private test(program: RE2JS | undefined, text: string): boolean {
    spend(0);
    if (program && program.programSize() * text.length <= LIMITS.patternSteps) return program.test(text);
    this.guessed = true;
    return true;
  }
}

/** Estimates an upper bound on a pattern's instructions before compiling. The engine refuses repeats that multiply to over 1,000. */
export function sizeOfPattern(pattern: string): number {
  let repeats = 1;
  for (const [, count] of pattern.matchAll(/(\d+),?\}/g))
    repeats = Math.min(1000, repeats * Math.max(1, Number(count)));
  return pattern.replace(/\[[^[\]]*\]|\{[\d,]+\}/g, '.').length * repeats;
}
