import { fileURLToPath } from 'node:url';
import type { Stack } from '@sluice/testing';
import { LOOPBACK_ONLY } from './suite.ts';

const DRIVER = fileURLToPath(new URL('driver.js', import.meta.url));
/** Where the suite expects a client's metadata document to be published. Nothing connects to it. */
const PUBLIC_URL = 'https://conformance-test.local';
/** The suite starts all scenarios at once. */
const SCENARIO_TIMEOUT_MS = 150_000;

/** Starts a Sluice that can reach only loopback, and returns what the suite needs to drive it. */
export async function startClientLeg(stack: Stack) {
  const guard = { NODE_OPTIONS: `--import=${LOOPBACK_ONLY}` };
  await stack.start({ env: { ...guard, SLUICE_PUBLIC_URL: PUBLIC_URL, SLUICE_EGRESS_ALLOW: '127.0.0.0/8,::1' } });
  return {
    options: ['--command', `"${process.execPath}" "${DRIVER}"`, '--timeout', String(SCENARIO_TIMEOUT_MS)],
    env: { ...guard, CONFORMANCE_SLUICE_URL: stack.sluice.url, CONFORMANCE_OPERATOR_TOKEN: stack.operator.token },
  };
}
