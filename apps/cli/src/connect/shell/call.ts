import { indentedJson } from '@sluice/protocol';
import { print } from '../../files/print.ts';
import { callTool } from './call-tool.ts';
import { readArguments } from './read-arguments.ts';
import { codeOfResult, exitBy, forTerminal, textOfResult } from './terminal.ts';

export interface CallFlags {
  readonly json?: boolean;
}

export function call(url: string, tool: string, words: readonly string[], { json }: CallFlags): Promise<void> {
  return exitBy(async () => {
    const result = await callTool(url, tool, await readArguments(words));
    await print(json ? indentedJson(result) : forTerminal(textOfResult(result)));

    const unfinished = result.resultType === 'input_required';
    if (unfinished) console.error('sluice: the tool asks for more input, which takes an MCP client.');
    if (result.isError) console.error(`sluice: the call failed (${forTerminal(codeOfResult(result) ?? 'isError')}).`);
    return !unfinished && !result.isError;
  });
}
