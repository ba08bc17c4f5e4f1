import { SET_BY_SLUICE, type SkippedServer } from '@sluice/contracts';
import { z } from 'zod';
import { type Entry, isTable, type Launch, type Table, tableOf } from './formats/model.ts';
import { unwrapCommand } from './unwrap-command.ts';

const Scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Pairs = z
  .record(z.string(), Scalar.nullish())
  .transform((pairs) =>
    Object.fromEntries(Object.entries(pairs).filter((pair): pair is [string, string] => typeof pair[1] === 'string')),
  );
const Fields = z.object({
  url: z.string().trim().nullish(),
  httpUrl: z.string().trim().nullish(),
  serverUrl: z.string().trim().nullish(),
  headers: Pairs.nullish(),
  command: z.union([z.string().trim(), z.array(Scalar)]).nullish(),
  args: z.array(Scalar).nullish(),
  env: Pairs.nullish(),
  environment: Pairs.nullish(),
  description: z.string().optional().catch(undefined),
});

/** Fields whose loss changes how a server starts, or what it offers. */
const NOT_CARRIED = [
  'cwd',
  'envFile',
  'headersHelper',
  'oauth',
  'auth',
  'includeTools',
  'excludeTools',
  'disabledTools',
  'enabled_tools',
  'disabled_tools',
];

export interface Reading {
  readonly launch: Launch;
  readonly description: string | undefined;
  readonly warnings: readonly string[];
}

export function readEntry({ fields: given, off, fault }: Entry): Reading | Omit<SkippedServer, 'name'> {
  if (!isTable(given)) return invalid(fault ?? 'It is not an object.');
  if (off || isSaid(given.disabled, true) || isSaid(given.enabled, false)) {
    return { cause: 'disabled', reason: 'It is disabled in the file.' };
  }
  const { data: fields, error } = Fields.safeParse({ ...tableOf(given.transport), ...given });
  if (!fields) return invalid(`Its "${String(error.issues[0]?.path[0])}" has the wrong type.`);

  // Sluice finds out for itself how a URL speaks, so every spelling of HTTP and SSE is the same.
  const transport = transportOf(given);
  if (/^(ws|websocket|sdk)$/.test(transport)) return invalid(`Sluice does not speak the transport "${transport}".`);
  const url = fields.httpUrl || fields.serverUrl || fields.url;
  const [command, ...leading] = [fields.command ?? []].flat();
  const warnings = NOT_CARRIED.filter((key) => isSet(given[key])).map((key) => `"${key}" is not carried over.`);

  let launch: Launch;
  if (command && (!url || /^(stdio|local)$/.test(transport))) {
    launch = unwrapCommand([command, ...leading, ...(fields.args ?? [])], { ...fields.environment, ...fields.env });
  } else if (url) launch = { url, headers: fields.headers ?? {} };
  else return invalid('It has neither a URL nor a command.');

  if ('url' in launch) {
    const headers = Object.entries(launch.headers).filter(([name]) => !SET_BY_SLUICE.test(name));
    launch = { url: launch.url, headers: Object.fromEntries(headers) };
  }
  return { launch, description: fields.description, warnings };
}

function transportOf({ type, transportType, transport }: Table): string {
  const said = type ?? transportType ?? tableOf(transport).type ?? transport;
  return typeof said === 'string' ? said.toLowerCase() : '';
}

function isSaid(value: unknown, flag: boolean): boolean {
  return value === flag || value === String(flag);
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function invalid(reason: string): Omit<SkippedServer, 'name'> {
  return { cause: 'invalid', reason };
}
