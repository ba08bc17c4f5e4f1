import type { Reporter, TestCase, TestModule } from 'vitest/node';

/** Ends the output with a count of the programs and cases that ran. */
export class CountReporter implements Reporter {
  constructor(
    private readonly noun: string,
    private readonly programOf: (test: TestCase) => string | undefined,
  ) {}

  onTestRunEnd(modules: readonly TestModule[], errors: readonly unknown[]): void {
    const cases = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state: string) => cases.filter((each) => each.result().state === state);
    const [passed, failed, skipped] = [inState('passed'), inState('failed'), inState('skipped')];
    const programs = new Set([...passed, ...failed].flatMap((each) => this.programOf(each) ?? []));
    const suites = modules.flatMap((module) => [module, ...module.children.allSuites()]);
    const otherErrors = errors.length + suites.flatMap((suite) => suite.errors()).length;

    const counts = [`${passed.length} passed`, `${failed.length} failed`];
    if (skipped.length > 0) counts.push(`${skipped.length} not run`);
    if (otherErrors > 0) counts.push(`${otherErrors} errors outside a case`);
    console.log(`${programs.size} ${this.noun}, ${cases.length} cases: ${counts.join(', ')}`);
  }
}
