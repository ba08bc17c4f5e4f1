import { describe, expect, it } from 'vitest';
import { readConfiguration } from '../src/settings/configuration.ts';

const SECRET = 'hunter2-hunter2-hunter2';

describe('a wrong setting is named, and its value is not shown', () => {
  it.each([
    ['HTTPS_PROXY', `socks5://me:${SECRET}@proxy.example`],
    ['HTTP_PROXY', `http://me:${SECRET}#@proxy.example`],
    ['HTTP_PROXY', `http://me:${SECRET}%@proxy.example`],
    ['NODE_EXTRA_CA_CERTS', 'missing.pem'],
    ['NODE_EXTRA_CA_CERTS', 'package.json'],
    ['SLUICE_TRUSTED_PROXIES', '10.0.0.0/8,nginx'],
    ['SLUICE_TRUSTED_PROXIES', '10.0.0.0/33'],
    ['SLUICE_OPERATOR_TOKENS', SECRET],
    ['SLUICE_OPERATOR_TOKENS', 'ada:hunter2'],
    ['SLUICE_OPERATOR_TOKENS', `ada:${SECRET},bob:${SECRET}`],
    ['SLUICE_DRAIN_DELAY_SECONDS', '5s'],
  ])('%s=%s', (name, value) => {
    expect(() => readConfiguration({}, { [name]: value })).toThrow(new RegExp(`^${name}: (?![^]*hunter2)`));
  });
});
