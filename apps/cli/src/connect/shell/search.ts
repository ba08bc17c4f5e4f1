import { asArray, asObject, asString, indentedJson, type JsonObject, stringifyJson } from '@sluice/protocol';
import { print } from '../../files/print.ts';
import { callTool } from './call-tool.ts';
import { codeOfResult, exitBy, forTerminal, textOfResult } from './terminal.ts';

export interface SearchFlags {
  readonly server?: string;
  readonly limit?: string;
  readonly schema?: boolean;
  readonly json?: boolean;
}

export function search(url: string, words: readonly string[], flags: SearchFlags): Promise<void> {
  return exitBy(async () => {
    if (flags.limit !== undefined && !/^\d+$/.test(flags.limit)) throw new Error('--limit must be a whole number.');
    const query = words.join(' ');
    const result = await callTool(url, 'search_tools', {
      query,
      server: flags.server,
      limit: flags.limit && Number(flags.limit),
      detail: flags.schema ? 'schema' : 'summary',
    });

    // The gateway adds a note for models when the caller's list is short, but still returns the matches.
    const code = codeOfResult(result);
    const refused = result.isError && code !== 'list.stale';
    const tools = asArray(asObject(result.structuredContent).tools).map(asObject);
    if (flags.json) await print(indentedJson(refused ? { code, message: textOfResult(result) } : { tools }));
    else if (tools.length > 0) await print(forTerminal(tools.flatMap(linesAbout).join('\n')));
    else console.error(`sluice: ${forTerminal(refused ? textOfResult(result) : `No tool matches "${query}".`)}`);
    return tools.length > 0;
  });
}

function linesAbout({ name, readOnly, scope, description, inputSchema }: JsonObject): string[] {
  const marks = [readOnly && 'read-only', asString(scope) && `needs the scope ${asString(scope)}`].filter(Boolean);
  // Each tool gets one line, so that a description can't pass for another tool.
  const details = [asString(description)?.replace(/\s+/g, ' '), inputSchema ? stringifyJson(inputSchema) : undefined];
  return [
    `${asString(name)}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`,
    ...details.filter(Boolean).map((detail) => `  ${detail}`),
  ];
}
