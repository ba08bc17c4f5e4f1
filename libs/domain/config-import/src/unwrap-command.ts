import { LIMITS } from '@sluice/contracts';
import type { Launch, Pairs } from './formats/model.ts';

const WHOLE_LINE = /^(cmd|npx|bunx|pnpm|uvx|uv|pipx|docker|node|deno|python3?) /;
const NODE_RUNNER = /(^|[\\/])(npx|pnpx|bunx|npm|pnpm|yarn|bun)(\.cmd|\.exe)?$/i;
const MCP_REMOTE = /(^|[\\/])mcp-remote(@[^\\/]*|\.cmd)?$/;

/** Takes off what only a desktop client needs: Windows' `cmd /c`, and `mcp-remote` around a URL. */
export function unwrapCommand(given: readonly string[], env: Pairs): Launch {
  let words = splitLine(given);
  if (/(^|\\)cmd(\.exe)?$/i.test(words[0]!) && words[1]?.toLowerCase() === '/c' && words[2]) {
    words = splitLine(words.slice(2));
  }
  const [command = '', ...args] = words;
  const at = words.findIndex((word) => MCP_REMOTE.test(word));
  const remote = at === 0 || (at > 0 && NODE_RUNNER.test(command)) ? remoteOf(words.slice(at + 1), env) : undefined;
  return remote ?? { command: command.replace(/^npx\.cmd$/i, 'npx'), args, env };
}

/** Cursor lets `command` be a whole line. A path with spaces is not one. */
function splitLine(words: readonly string[]): readonly string[] {
  const [line = ''] = words;
  if (words.length > 1 || !WHOLE_LINE.test(line)) return words;
  return line.match(/(?:"[^"]*"|'[^']*'|\S)+/g)!.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function remoteOf(args: readonly string[], env: Pairs): Launch | undefined {
  let room: number = LIMITS.importFilledLength;
  // `mcp-remote` fills these from the entry's own `env`.
  const expand = (text: string) =>
    text.replace(/\$\{(\w+)\}/g, (whole, name: string) => {
      const value = Object.hasOwn(env, name) ? env[name]! : whole;
      room -= value.length;
      return room < 0 ? whole : value;
    });
  const isHeader = (at: number) => args[at - 1] === '--header';
  const url = args.find((arg, at) => !isHeader(at) && /^(https?:\/\/|[$<{])/i.test(arg) && !arg.startsWith('{"'));
  if (url === undefined) return undefined;
  const headers = args
    .filter((arg, at) => isHeader(at) && arg.includes(':'))
    .map(
      (line) => [line.slice(0, line.indexOf(':')).trim(), expand(line.slice(line.indexOf(':') + 1).trim())] as const,
    );
  return { url: expand(url), headers: Object.fromEntries(headers) };
}
