import { messageOf } from '@sluice/contracts';
import { type AllowRule, parseAllowRule } from './allow-list.ts';

/** The policy is plain data, so that it can travel to the bridge. Its URLs may hold credentials. */
export interface ProxyPolicy {
  readonly http: string | undefined;
  readonly https: string | undefined;
  /** The entries of `NO_PROXY`. */
  readonly except: readonly string[];
  /** Whether the proxy is given a destination's name, rather than the address that was judged. */
  readonly resolves: boolean;
}

type Environment = Readonly<Record<string, string | undefined>>;

/** Loopback hosts never go to a proxy, where they would mean the proxy's own machine. */
const THIS_MACHINE = ['localhost', '127.0.0.1', '::1'];

/** Undefined if no proxy is set. An error names the variable and never its value, which may hold a password. */
export function readProxyPolicy(env: Environment, resolves: boolean): ProxyPolicy | undefined {
  const [http, https] = [proxyUrl(env, 'HTTP_PROXY'), proxyUrl(env, 'HTTPS_PROXY')];
  if (!http && !https) return undefined;
  return { http, https, except: (variable(env, 'NO_PROXY') ?? '').split(/[\s,]+/).filter(Boolean), resolves };
}

export function compileExceptions({ except }: ProxyPolicy): AllowRule {
  if (except.includes('*')) return () => true;
  const rules = [...THIS_MACHINE, ...except].flatMap(rulesOf);
  return (hostname, address, port) => rules.some((matches) => matches(hostname, address, port));
}

export function authorizationOf({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;
}

// A name stands for those below it too. Other programs read this variable, so forms that only they know are passed over.
function rulesOf(entry: string): AllowRule[] {
  const host = entry.replace(/^\*?\./, '');
  return [host, `*.${host}`].flatMap((form) => {
    try {
      return [parseAllowRule(form)];
    } catch {
      return [];
    }
  });
}

function proxyUrl(env: Environment, name: string): string | undefined {
  const given = variable(env, name);
  if (given === undefined) return undefined;
  try {
    const url = new URL(given.includes('://') ? given : `http://${given}`);
    if (!/^https?:$/.test(url.protocol)) throw new Error('Only http and https proxies can be used');
    authorizationOf(url);
    return url.href;
  } catch (error) {
    const advice = 'Give a URL such as http://proxy.example:3128, with any password percent-encoded.';
    // oxlint-disable-next-line preserve-caught-error -- The cause holds the value.
    throw new Error(`${name}: ${messageOf(error)}. ${advice}`);
  }
}

function variable(env: Environment, name: string): string | undefined {
  return [env[name.toLowerCase()], env[name]].find(Boolean);
}
