import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CLIENTS, type Step, type Wish } from '../../../apps/console/src/connect/clients.ts';
import type { Driver, Target } from './drivers.ts';
import type { Home } from './home.ts';

/** The clients of the console's Connect page that a driver can run, by the page's names for them. */
export const ON_THE_PAGE = { claudeCode: 'claude-code', codex: 'codex', geminiCli: 'gemini', opencode: 'opencode' };

export function stepOf(client: string, purpose: Step['purpose'], wish: Wish): Step {
  return CLIENTS[client].steps(wish).find((step) => step.purpose === purpose);
}

/** Runs a step's command, or adds its code to its file. */
export async function follow({ code, file }: Step, home: Home): Promise<unknown> {
  if (!file) return home.run(code);
  if (!file.endsWith('.json')) return home.write(file, code);
  const before = await readFile(join(home.path, file), 'utf8').catch(() => '{}');
  return home.write(file, { ...JSON.parse(before), ...JSON.parse(code) });
}

/** Does what the console's Connect page tells the user of a client to do, for unattended use with a key. */
export function connectWithKey(client: string, home: Home, { url, key }: Target): Promise<unknown> {
  return follow(stepOf(client, 'add', { url, key, unattended: true }), home);
}

/** The driver with the page's own command, which gains only the options that choose the scripted model. */
export function runAsShown(client: string, driver: Driver): Driver {
  return {
    ...driver,
    async command(home, modelUrl) {
      const options = (await driver.command(home, modelUrl)).match(/ -[cm] ('[^']*'|\S+)/g) ?? [];
      delete home.env.GEMINI_CLI_TRUST_WORKSPACE;
      return stepOf(client, 'run', { url: '', unattended: true }).code + options.join('');
    },
  };
}
