import {
  createCipheriv,
  createDecipheriv,
  createSecretKey,
  hash,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto';

const FORMAT = 1;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** 256 bits that print as nothing. Use one key for one purpose, and `derive` the rest. */
export class SecretKey {
  readonly #key: KeyObject;
  #prefix: string | undefined;

  constructor(bytes: Uint8Array) {
    if (bytes.length !== KEY_BYTES) throw new RangeError(`A key is ${KEY_BYTES} bytes.`);
    this.#key = createSecretKey(bytes);
  }

  static generate(): SecretKey {
    return new SecretKey(randomBytes(KEY_BYTES));
  }

  export(): Buffer {
    return this.#key.export();
  }

  derive(purpose: string): SecretKey {
    return new SecretKey(new Uint8Array(hkdfSync('sha256', this.#key, '', `sluice/${purpose}`, KEY_BYTES)));
  }

  /** A keyed digest. SHA-512/256 can't be length-extended, so a secret prefix does what HMAC does, in one call. */
  digest(text: string): string {
    this.#prefix ??= this.export().toString('hex');
    return hash('sha512-256', this.#prefix + text);
  }

  /** AES-256-GCM. `context` says what the value belongs to, so that it opens nowhere else. */
  encrypt(plain: string | Uint8Array, context: string): Buffer<ArrayBuffer> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#key, nonce).setAAD(Buffer.from(context));
    return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  }

  /** Undefined unless this key encrypted these bytes for this context. */
  tryDecrypt(ciphertext: Uint8Array, context: string): Buffer | undefined {
    const start = 1 + NONCE_BYTES;
    if (ciphertext[0] !== FORMAT || ciphertext.length < start + TAG_BYTES) return undefined;
    const decipher = createDecipheriv('aes-256-gcm', this.#key, ciphertext.subarray(1, start));
    decipher.setAAD(Buffer.from(context)).setAuthTag(ciphertext.subarray(-TAG_BYTES));
    try {
      return Buffer.concat([decipher.update(ciphertext.subarray(start, -TAG_BYTES)), decipher.final()]);
    } catch {
      return undefined;
    }
  }

  decrypt(ciphertext: Uint8Array, context: string): Buffer {
    const plain = this.tryDecrypt(ciphertext, context);
    if (!plain) throw new Error(`The stored secret of ${context} does not open with this key.`);
    return plain;
  }
}
