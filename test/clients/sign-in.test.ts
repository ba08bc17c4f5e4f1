import { tool } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { converse, DRIVERS, homeFor } from './harness/index.ts';
import { Person } from './harness/person.ts';
import { follow, ON_THE_PAGE, runAsShown, stepOf } from './harness/snippets.ts';

const TOOLS = [tool('read_page', { annotations: { readOnlyHint: true } }), tool('write_page')];
const LINK = /(me\/grants\/[\w-]+)\?scope=([\w%]+)/;
/** These answer a challenge with a new sign-in. The others' models must be told what to do. */
const STEPS_UP = new Set(['openaiAgents', 'langchain', 'python', 'go']);

describe.each(Object.entries(DRIVERS).map(([id, driver]) => [driver.name, id, driver] as const))(
  '%s',
  (_name, id, driver) => {
    const stack = useSharedStack();
    const client = ON_THE_PAGE[id];
    let tenant, upstream, agent, person, chat;
    const write = () =>
      chat.offered('up__write_page')
        ? chat.call('up__write_page')
        : chat.call('execute_tool', { name: 'up__write_page', arguments: {} });

    async function signInAsShown(home) {
      const wish = { url: tenant.mcpUrl, unattended: true };
      await follow(stepOf(client, 'add', wish), home);
      const shown = runAsShown(client, driver);
      // Gemini CLI has no command for it, and asks as it starts.
      if (id === 'geminiCli')
        return { ...shown, command: async (...given) => `echo y | ${await shown.command(...given)}` };
      // `script` gives the command a terminal, without which Claude Code won't sign in.
      const login = home.spawn(`script -qec '${stepOf(client, 'sign-in', wish).code}' /dev/null`, { input: true });
      expect(await person.attend(login.exited), login.output).toBe(0);
      return shown;
    }

    it('signs in with no way out to the internet', async () => {
      ({ tenant, upstream, agent } = await stack.tenantWithServer({ tools: TOOLS }));
      const home = await homeFor(stack, driver);
      person = await new Person(home, tenant, agent.key).start();
      home.env.SLUICE_URL = tenant.mcpUrl;
      chat = await person.attend(converse(stack, client ? await signInAsShown(home) : driver, home));

      expect((await chat.call('up__read_page')).text).toContain('arguments');
      expect([person.allowed, upstream.calls.length]).toEqual([[['mcp:read']], 1]);
    });

    it('steps up its scopes, or is told in band how to', async () => {
      const { text } = await person.attend(write());
      const link = LINK.exec(text);
      expect({ told: link !== null, signIns: person.allowed.length }, text).toEqual(
        STEPS_UP.has(id) ? { told: false, signIns: 2 } : { told: true, signIns: 1 },
      );
      if (link) await tenant.admin.as(agent.key).post(`${link[1]}/scopes`, { scopes: [decodeURIComponent(link[2])] });

      expect((await write()).text).toContain('arguments');
      expect(await chat.end()).toBe(0);
    });
  },
);
