import { isObject, type Reply } from '@sluice/protocol';
import { SECRET_MASK } from '@sluice/secrets';

/** A password such as `postgres`, which ordinary text holds too. */
const ORDINARY_WORD = /^[A-Z]?[a-z]{1,14}$/;
const LISTING_METHOD = /\/list$|^server\/discover$|^initialize$/;

/** Masks, in all that a server answers to one request, the credentials that it was given. */
export class EchoMask {
  count = 0;
  private readonly credentials: readonly string[];

  constructor(credentials: readonly string[], method: string) {
    // A definition that had an ordinary word masked would no longer describe its tool.
    this.credentials = LISTING_METHOD.test(method)
      ? credentials.filter((each) => !ORDINARY_WORD.test(each))
      : credentials;
  }

  /** Changes freshly parsed JSON in place, since a big result seldom holds anything to mask. */
  apply<Value>(value: Value): Value {
    return this.credentials.length === 0 ? value : (this.inValue(value) as Value);
  }

  applyToReply({ result, error }: Reply): Reply {
    if (!error) return { result: this.apply(result) };
    return { error: { code: error.code, message: this.apply(error.message), data: this.apply(error.data) } };
  }

  private inValue(value: unknown): unknown {
    if (typeof value === 'string') return this.inText(value);
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) value[at] = this.inValue(value[at]);
    } else if (isObject(value)) {
      const keys = Object.keys(value);
      for (const key of keys) value[key] = this.inValue(value[key]);
      if (keys.some((key) => this.credentials.some((credential) => key.includes(credential))))
        return Object.fromEntries(keys.map((key) => [this.inText(key), value[key]]));
    }
    return value;
  }

  private inText(text: string): string {
    for (const credential of this.credentials) {
      if (!text.includes(credential)) continue;
      const pattern = ORDINARY_WORD.test(credential)
        ? new RegExp(`(?<=\\b|%[\\dA-F]{2})${credential}\\b`, 'g')
        : credential;
      text = text.replaceAll(pattern, () => (this.count++, SECRET_MASK));
    }
    return text;
  }
}
