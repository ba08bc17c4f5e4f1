import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** The browser gets no shell, and no standard output, which carries MCP. If it fails to open, the printed link remains. */
export function openBrowser(link: string): void {
  const { BROWSER } = process.env;
  const [command, ...args] = BROWSER ? ([BROWSER] as const) : (OPENERS[process.platform] ?? (['xdg-open'] as const));
  spawn(command, [...args, link], { stdio: 'ignore', detached: true })
    .on('error', () => console.error(`sluice: ${command} could not be run. Open the link yourself.`))
    .unref();
}
