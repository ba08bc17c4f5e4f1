import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { readConfiguration } from '../src/settings/configuration.ts';

const { services } = parse(readFileSync('docker-compose.yml', 'utf8'), { merge: true });
const OURS = Object.keys(services).filter((name) => services[name].build);
const SECRETS = {
  POSTGRES_PASSWORD: randomBytes(24).toString('hex'),
  SLUICE_OPERATOR_TOKENS: `admin:${randomBytes(32).toString('hex')}`,
  SLUICE_MASTER_KEY: randomBytes(32).toString('base64'),
  SLUICE_BRIDGE_KEY: randomBytes(32).toString('base64'),
};

/** Fills in `${NAME:-default}` and `${NAME:?error}`, as Compose does. */
function environmentOf(service, given = SECRETS) {
  const fill = (_, name, operator, rest) => {
    if (operator === '?' && !given[name]) throw new Error(`${name}: ${rest}`);
    return given[name] ?? rest;
  };
  const entries = Object.entries(services[service].environment);
  return Object.fromEntries(entries.map(([name, value]) => [name, value.replaceAll(/\$\{(\w+):([-?])(.*?)\}/g, fill)]));
}

function configurationOf(service) {
  const options = { host: { type: 'string' }, only: { type: 'string' } };
  const { values } = parseArgs({ args: services[service].command.slice(1), options });
  return readConfiguration(values, environmentOf(service));
}

describe('the compose file', () => {
  it('gives each app settings that Sluice takes', () => {
    expect(OURS.map((name) => [name, ...configurationOf(name).apps].join())).toEqual([
      'api,api',
      'gateway-1,gateway',
      'gateway-2,gateway',
      'worker,worker',
      'bridge,bridge',
    ]);
    for (const name of OURS)
      expect(configurationOf(name)).toMatchObject({ host: '0.0.0.0', port: 7420, commands: false, egressAllow: [] });
  });

  it('names only settings that exist', () => {
    // Sluice ignores a variable that it doesn't know.
    const source = readFileSync('apps/cli/src/settings/configuration.ts', 'utf8');
    const names = OURS.flatMap((name) => Object.keys(environmentOf(name)));

    expect(names.filter((name) => !source.includes(` ${name}: `))).toEqual([]);
  });

  it.each(Object.keys(SECRETS))('has no default for %s', (name) => {
    expect(() => environmentOf('api', { ...SECRETS, [name]: undefined })).toThrow(name);
  });

  it('keeps the bridge from the database, Redis and their keys', () => {
    const { bridge, postgres, redis } = services;

    expect(Object.keys(bridge.environment)).toEqual(['SLUICE_BRIDGE_KEY', 'SLUICE_COMMANDS', 'SLUICE_LOG_LEVEL']);
    expect([...postgres.networks, ...redis.networks].filter((name) => bridge.networks.includes(name))).toEqual([]);
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['proxy']);
  });

  it('puts every upstream of nginx within its reach', () => {
    const upstreams = [...readFileSync('deploy/nginx.conf', 'utf8').matchAll(/^\s*server ([\w-]+):7420/gm)];

    expect(upstreams.map(([, name]) => name)).toEqual(Object.keys(services.proxy.depends_on));
    for (const [, name] of upstreams) expect(services[name].networks).toContain(services.proxy.networks[0]);
  });
});
