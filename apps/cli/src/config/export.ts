import { writeFile } from 'node:fs/promises';
import { indentedJson, parseJson } from '@sluice/protocol';
import { print } from '../files/print.ts';
import type { RemoteFlags } from '../remote/flags.ts';
import { Remote } from '../remote/remote.ts';

export interface ExportFlags extends RemoteFlags {
  readonly output?: string;
}

export async function exportConfig(flags: ExportFlags): Promise<void> {
  const remote = await Remote.of(flags);
  const asJson = flags.json ?? flags.output?.endsWith('.json');
  const body = await remote.send('GET', `config?format=${asJson ? 'json' : 'yaml'}`);
  // An editor that has a YAML language server then checks and completes the file.
  const text = asJson
    ? `${indentedJson(parseJson(body))}\n`
    : `# yaml-language-server: $schema=${remote.url}/v1/config-schema\n${body}`;
  await (flags.output === undefined ? print(text) : writeFile(flags.output, text));
}
