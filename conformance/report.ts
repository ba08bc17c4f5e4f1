import type { Run } from './suite.ts';

interface Expected {
  /** The counts are fixed here, so that a change to the suite's list is noticed. */
  readonly requiredCount: number;
  /** The suite leaves these unscored. Sluice must pass them all the same. */
  readonly alsoGated: readonly string[];
}

/** Prints the run's line, and below it each check that failed or warned. True if the run passes. */
export function report({ leg, revision, required, checks, exitCode }: Run, expected: Expected): boolean {
  // A scenario that left no result, or skipped every check, has proved nothing.
  const passes = (scenario: string) => {
    const statuses = checks.get(scenario)?.map(({ status }) => status) ?? [];
    return statuses.includes('SUCCESS') && !statuses.includes('FAILURE');
  };
  const gated = [...required, ...expected.alsoGated];
  const ungated = [...checks.keys()].filter((scenario) => !gated.includes(scenario));
  const groups = { required, unscored: expected.alsoGated, 'not gated': ungated };
  const counts = Object.entries(groups)
    .filter(([, scenarios]) => scenarios.length > 0)
    .map(([name, scenarios]) => `${scenarios.filter(passes).length} of ${scenarios.length} ${name}`);
  const passed = exitCode === 0 && required.length === expected.requiredCount && gated.every(passes);
  console.log(`${revision} ${leg}: ${counts.join(', ')}: ${passed ? 'passed' : 'FAILED'}`);

  if (exitCode !== 0) console.log(`  The suite ${exitCode === null ? 'was stopped' : `exited with ${exitCode}`}.`);
  if (required.length !== expected.requiredCount) console.log(`  Expected ${expected.requiredCount} to be required.`);
  for (const scenario of [...gated, ...ungated]) {
    const label = gated.includes(scenario) ? scenario : `${scenario} (not gated)`;
    const faults = checks.get(scenario)?.filter(({ status }) => status === 'FAILURE' || status === 'WARNING') ?? [];
    for (const { status, id, errorMessage = '' } of faults) console.log(`  ${label}: ${status} ${id} ${errorMessage}`);
    if (faults.length === 0 && !passes(scenario)) console.log(`  ${label}: no check ran`);
  }
  return passed;
}
