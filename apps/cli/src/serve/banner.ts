import { join } from 'node:path';
import type { SignInLink } from '@sluice/contracts';
import { mcpUrl, type Settings } from '@sluice/installation';
import { type Demo, DEMO_TENANT } from '../demo/seed-demo.ts';
import type { Configuration } from '../settings/configuration.ts';
import { OPERATOR_TOKEN_FILE } from '../settings/data-folder.ts';

const FIRST_CALL = {
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name: 'everything__echo', arguments: { message: 'Hello, Sluice' } },
};

export async function signInLink(localUrl: string, { operatorTokens }: Settings): Promise<string> {
  const response = await fetch(`${localUrl}/v1/sign-in-links`, {
    method: 'POST',
    headers: { authorization: `Bearer ${operatorTokens[0]!.secret}` },
  });
  return ((await response.json()) as SignInLink).url;
}

/** The banner has lasting secrets only in the demo, since other output tends to end up in logs. */
export function banner(
  { apps, dataDir, operatorTokens }: Configuration,
  settings: Settings,
  demo: Demo | undefined,
  link: string | undefined,
): string {
  const { publicUrl } = settings;
  const lines = [`Sluice is ready at ${publicUrl}${apps.size < 4 ? ` (${[...apps].join(', ')})` : ''}`];
  const row = (label: string, value: string) => lines.push(`  ${label.padEnd(16)}${value}`);
  if (!apps.has('api')) return lines.join('\n');

  lines.push('');
  row('Console', link ? `${link} (signs in once)` : `${publicUrl}/`);
  row('REST reference', `${publicUrl}/docs`);
  const isNamed = operatorTokens.some(({ name }) => name !== 'operator');
  if (operatorTokens.length > 0) row('Operator token', `from SLUICE_OPERATOR_TOKEN${isNamed ? 'S' : ''}`);
  else row('Operator token', demo ? settings.operatorTokens[0]!.secret : `in ${join(dataDir, OPERATOR_TOKEN_FILE)}`);
  if (!demo) return `${lines.join('\n')}\n`;

  const url = mcpUrl(settings, DEMO_TENANT);
  row('Demo MCP URL', url);
  row('Agent key', demo.agentKey);
  row('Admin key', demo.adminKey);
  lines.push(
    '\nMake a first call:\n',
    `  curl -s ${url} -H 'Authorization: Bearer ${demo.agentKey}' -H 'Content-Type: application/json' -d '${JSON.stringify(FIRST_CALL)}'`,
    '\nThen read its audit record:\n',
    `  curl -s '${publicUrl}/v1/tenants/${DEMO_TENANT}/audit?kind=tool.call' -H 'Authorization: Bearer ${demo.adminKey}'\n`,
  );
  return lines.join('\n');
}
