import { writeFile } from 'node:fs/promises';
import { indentedJson, parseJson } from '@sluice/protocol';
import { fileError } from '../files/file-fault.ts';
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
  // The schema comment lets an editor with a YAML language server check and complete the file.
  const text = asJson
    ? `${indentedJson(parseJson(body))}\n`
    : `# yaml-language-server: $schema=${remote.url}/v1/config-schema\n${body}`;
  const { output } = flags;
  if (output === undefined) return print(text);
  await writeFile(output, text).catch((error: unknown) => Promise.reject(fileError(error, output, 'write')));
}
