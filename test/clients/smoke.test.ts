import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { CODEX_WITHOUT_SCRIPTS, converse, DRIVERS, homeFor } from './harness/index.ts';

describe.each([...Object.values(DRIVERS), CODEX_WITHOUT_SCRIPTS].map((driver) => [driver.name, driver] as const))(
  '%s',
  (_name, driver) => {
    const stack = useSharedStack();

    it('calls a listed tool', async () => {
      const { agent } = await stack.tenantWithServer();
      const home = await homeFor(stack, driver);
      await driver.connect(home, agent);
      const chat = await converse(stack, driver, home);

      expect((await chat.call('up__echo')).text).toContain('arguments');
      expect(await chat.end()).toBe(0);
    });
  },
);
