import type { Reporter, TestModule } from 'vitest/node';
import { DRIVERS } from './drivers.ts';

/** Ends the output with a count of the clients and cases that ran. A case is a client's if its name begins with the client's. */
export default class CountReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[], errors: readonly unknown[]): void {
    const cases = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state: string) => cases.filter((each) => each.result().state === state);
    const [passed, failed, skipped] = [inState('passed'), inState('failed'), inState('skipped')];
    const ran = [...passed, ...failed];
    const clients = Object.values(DRIVERS).filter(({ name }) => ran.some(({ fullName }) => fullName.startsWith(name)));
    const suites = modules.flatMap((module) => [module, ...module.children.allSuites()]);
    const otherErrors = errors.length + suites.flatMap((suite) => suite.errors()).length;

    const counts = [`${passed.length} passed`, `${failed.length} failed`];
    if (skipped.length > 0) counts.push(`${skipped.length} not run`);
    if (otherErrors > 0) counts.push(`${otherErrors} errors outside a case`);
    console.log(`${clients.length} clients, ${cases.length} cases: ${counts.join(', ')}`);
  }
}
