import { resolve } from 'node:path';

const AUTHORITIES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE'];
const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
/** A company's mirrors of the package registries, for `npx` and `uvx`. */
const MIRRORS = ['npm_config_registry', 'NPM_CONFIG_REGISTRY', 'UV_DEFAULT_INDEX', 'UV_INDEX_URL', 'PIP_INDEX_URL'];

/** Gives a program the proxy, mirror and certificate settings of this network, without their credentials. */
export function networkEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries([
    ...AUTHORITIES.filter((name) => env[name]).map((name) => [name, resolve(env[name]!)] as const),
    ...[...PROXIES, ...MIRRORS]
      .filter((name) => env[name] && !env[name].includes('@'))
      .map((name) => [name, env[name]] as const),
  ]);
}

/** The files that those variables name. */
export function authorityFiles(env: NodeJS.ProcessEnv): string[] {
  return [...new Set(AUTHORITIES.flatMap((name) => (env[name] ? [resolve(env[name])] : [])))];
}
