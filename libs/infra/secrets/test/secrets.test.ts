import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import {
  bearerOf,
  isSameSecret,
  Keyring,
  maskSecrets,
  MasterKeys,
  newSecret,
  SecretKey,
  tenantOfSecret,
} from '../src/index.ts';

describe('an encrypted value', () => {
  const key = SecretKey.generate();
  const ciphertext = key.encrypt('plain', 'here');

  it('opens only with its key and context', () => {
    expect(key.decrypt(ciphertext, 'here').toString()).toBe('plain');
    expect(key.tryDecrypt(ciphertext, 'there')).toBeUndefined();
    expect(() => key.derive('other').decrypt(ciphertext, 'here')).toThrow('does not open');
  });

  it('does not open with any byte changed or cut', () => {
    for (const [at, byte] of ciphertext.entries()) {
      expect(key.tryDecrypt(ciphertext.with(at, byte ^ 1), 'here')).toBeUndefined();
      expect(key.tryDecrypt(ciphertext.subarray(0, at), 'here')).toBeUndefined();
    }
  });

  it('differs each time, and may be empty', () => {
    expect(key.encrypt('plain', 'here')).not.toEqual(ciphertext);
    expect(key.decrypt(key.encrypt('', 'here'), 'here')).toHaveLength(0);
  });
});

describe('a key', () => {
  it('prints as nothing', () => {
    const key = SecretKey.generate();
    expect([JSON.stringify(key), inspect(key, { showHidden: true })]).toEqual(['{}', 'SecretKey {}']);
  });

  it('is the same on every replica, and another for each purpose', () => {
    const master = SecretKey.generate();
    const operator = { id: 'operator', dataKey: new MasterKeys(master).newDataKey('operator') };
    const digest = (purpose: string) =>
      new Keyring(new MasterKeys(new SecretKey(master.export())), operator).installationKey(purpose).digest('x');
    expect(digest('bridge')).toBe(digest('bridge'));
    expect(digest('bridge')).not.toBe(digest('sessions'));
  });

  it('of one tenant is of no use to another', () => {
    const masterKeys = new MasterKeys(SecretKey.generate());
    const [operator, acme, other] = ['operator', 'acme', 'other'].map((id) => ({
      id,
      dataKey: masterKeys.newDataKey(id),
    }));
    const keyring = new Keyring(masterKeys, operator!);
    const ciphertext = keyring.keysOf(acme!).storage.encrypt('plain', 'server');
    expect(keyring.keysOf(acme!).storage.tryDecrypt(ciphertext, 'server')).toBeDefined();
    expect(keyring.keysOf(other!).storage.tryDecrypt(ciphertext, 'server')).toBeUndefined();
    expect(() => keyring.keysOf({ id: 'other', dataKey: acme!.dataKey })).toThrow('does not open');
  });
});

describe('a key’s secret', () => {
  const tenantId = '0199c0de-0000-7000-8000-00000000abcd';
  const secret = newSecret('key', tenantId);

  it('names its tenant, if it is whole', () => {
    expect(tenantOfSecret('key', secret)).toBe(tenantId);
    for (const broken of [secret.slice(0, -1), `${secret}\n`, ''])
      expect(tenantOfSecret('key', broken)).toBeUndefined();
  });

  it('is read from a bearer header, and equals only itself', () => {
    expect([`bearer  ${secret}`, `Basic ${secret}`, 'Bearer '].map(bearerOf)).toEqual([secret, undefined, undefined]);
    expect([secret, newSecret('key', tenantId), ''].map((given) => isSameSecret(given, secret))).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe('masking', () => {
  it('hides a secret wherever it stands, with or without its scheme', () => {
    expect(maskSecrets('Bearer t0ps3cr3t, t0ps3cr3t', ['Bearer t0ps3cr3t'])).toBe('[secret], [secret]');
  });

  it('hides all of a secret that contains another', () => {
    expect(maskSecrets('abcdef-ghijkl', ['abcdef', 'abcdef-ghijkl'])).toBe('[secret]');
  });

  it('hides a secret that was quoted in JSON or in a URL', () => {
    const secret = 'p@ss"word/1';
    expect(maskSecrets(`${JSON.stringify(secret)} ${encodeURIComponent(secret)}`, [secret])).toBe(
      '"[secret]" [secret]',
    );
  });

  it('leaves values too short to be secrets, which would garble the text', () => {
    expect(maskSecrets('exit code 1 is true', ['1', 'true', ''])).toBe('exit code 1 is true');
  });
});
