import { unescape } from 'node:querystring';
import { LIMITS, type ServerAddress, ServerSpec } from '@sluice/contracts';
import { type Candidate, type Launch, mapPairs, type Pairs } from './formats/model.ts';
import { replacePlaceholders } from './placeholders.ts';

export type Completion = { readonly address: ServerAddress | undefined } & (
  | { readonly spec: ServerSpec; readonly valueInAddress: boolean }
  | { readonly missing: readonly string[] }
  | { readonly fault: string }
);

/** Fills a server's placeholders from `values` and the file's own defaults, and from nowhere else. */
export function complete({ name: server, launch, description, inputs }: Candidate, values: Pairs): Completion {
  const missing = new Set<string>();
  const used = new Set<string>();
  let room: number = LIMITS.importFilledLength;
  const fill = (text: string, field?: string) =>
    replacePlaceholders(text, { server, field }, ({ name, fallback }) => {
      const given = (Object.hasOwn(values, name) && values[name]) || undefined;
      const value = given ?? fallback ?? inputs.get(name)?.default;
      if (given !== undefined) used.add(name);
      if (value === undefined) missing.add(name);
      room -= value?.length ?? 0;
      return room < 0 ? undefined : value;
    });

  const where =
    'url' in launch
      ? splitLogin(fill(launch.url))
      : { address: { command: fill(launch.command), args: launch.args.map((arg) => fill(arg)) }, headers: {} };
  const address = missing.size === 0 ? where.address : undefined;
  const valueInAddress = used.size > 0;
  const secrets = secretsOf(launch, where.headers, fill);
  if (room < 0) return { address: undefined, fault: 'Its placeholders add up to too much text.' };
  if (missing.size > 0) return { address, missing: [...missing] };

  const { data: spec, error } = ServerSpec.safeParse({ ...address, ...secrets, description });
  if (spec) return { address, spec, valueInAddress };
  const { path, message } = error.issues[0]!;
  // A malformed name may be a whole header, with its value.
  return { address, fault: `${String(path[0])}: ${message}` };
}

function secretsOf(launch: Launch, login: Pairs, fill: (text: string, field: string) => string): object {
  return 'url' in launch
    ? { headers: { ...login, ...mapPairs(launch.headers, fill) } }
    : { env: mapPairs(launch.env, fill) };
}

/** A password in a URL moves to a header, where it is encrypted. */
function splitLogin(url: string): { address: ServerAddress; headers: Pairs } {
  const parsed = URL.parse(url);
  if (!parsed || !(parsed.username || parsed.password)) return { address: { url }, headers: {} };
  const login = Buffer.from(unescape(`${parsed.username}:${parsed.password}`)).toString('base64');
  parsed.username = parsed.password = '';
  return { address: { url: parsed.href }, headers: { Authorization: `Basic ${login}` } };
}
