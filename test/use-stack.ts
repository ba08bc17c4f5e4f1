import { type Backend, Stack, type StackOptions } from '@sluice/testing';
import { afterAll, beforeAll } from 'vitest';

/** An installation for the enclosing suite alone, which it may kill, configure, or read the log of. */
export function useStack(options?: StackOptions): Stack {
  const stack = new Stack();
  beforeAll(async () => void (await stack.start(options)));
  afterAll(() => stack.stop());
  return stack;
}

/** The run's own installation, which saves the seconds of a start. Tests keep apart by making tenants of their own. */
export function useSharedStack(): Stack {
  const stack = new Stack();
  beforeAll(() => stack.join(process.env.SLUICE_TEST_SHARED_STACK!));
  afterAll(() => stack.stop());
  return stack;
}

export function useStackOn(backend: Backend): Stack {
  return backend === 'postgres' ? useSharedStack() : useStack({ backend });
}
