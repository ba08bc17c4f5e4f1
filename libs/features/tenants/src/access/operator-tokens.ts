import type { OperatorToken } from '@sluice/installation';
import { isSameSecret, type Keyring } from '@sluice/secrets';

/** Stands for one token in the sessions, passes and bound keys that are made with it. */
export interface Operator {
  readonly name: string;
  readonly digest: string;
}

/** The tokens that this process was started with. */
export class OperatorTokens {
  private readonly known: readonly { readonly secret: string; readonly operator: Operator }[];

  constructor(tokens: readonly OperatorToken[], keyring: Keyring) {
    const key = keyring.installationKey('sessions');
    this.known = tokens.map(({ name, secret }) => ({ secret, operator: { name, digest: key.digest(secret) } }));
  }

  bySecret(given: string): Operator | undefined {
    return this.known.find(({ secret }) => isSameSecret(given, secret))?.operator;
  }

  byDigest(digest: string | null | undefined): Operator | undefined {
    return this.known.find(({ operator }) => operator.digest === digest)?.operator;
  }

  /** Finds whom a pass or a bound key still stands for. A gateway that was given no tokens trusts what it has decrypted. */
  confirm(claimed: Operator | undefined): Operator | undefined {
    return this.known.length === 0 ? claimed : this.byDigest(claimed?.digest);
  }
}
