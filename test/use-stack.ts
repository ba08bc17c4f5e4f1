import { Stack, type StackOptions } from '@sluice/testing';
import { afterAll, beforeAll } from 'vitest';

/** One installation for the enclosing suite. Tests keep apart by making tenants of their own. */
export function useStack(options?: StackOptions): Stack {
  const stack = new Stack();
  beforeAll(async () => void (await stack.start(options)));
  afterAll(() => stack.stop());
  return stack;
}
