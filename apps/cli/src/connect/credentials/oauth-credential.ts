import { messageOf } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import { discoverAuthority, Issuer, OAuthFault, readChallenge } from '@sluice/mcp-client';
import { askInBrowser } from './ask-in-browser.ts';
import type { Credential } from './credential.ts';
import { type Grant, TokenFile } from './token-file.ts';

/**
 * A person's tokens for one MCP URL. The file is read for each request, and no copy is held: another process may have
 * rotated the refresh token, and using the old one would end the grant.
 */
export class OAuthCredential implements Credential {
  readonly advice: string;
  private readonly file: TokenFile;
  private readonly egress: Egress;
  /** Concurrent requests share these promises, so that there is one refresh and one browser tab. */
  private refreshing: Promise<boolean> | undefined;
  private signingIn: Promise<boolean> | undefined;

  constructor(private readonly url: URL) {
    this.advice = `Allow more when you sign in, or start afresh with: sluice connect --forget ${url.href}`;
    this.file = new TokenFile(url);
    // The URL that the user typed is allowed even if it is private. An issuer at another private address must be allowed too.
    const named = process.env.SLUICE_EGRESS_ALLOW?.split(/[\s,]+/).filter(Boolean) ?? [];
    this.egress = new Egress({ allow: [url.hostname, ...named], services: [] });
  }

  async bearer(): Promise<string | undefined> {
    const tokens = (await this.file.read())?.tokens;
    if (!tokens || Date.now() < (tokens.renewMs ?? Infinity)) return tokens?.accessToken;
    // The old token may still work. If it doesn't, the 401 causes another refresh, which reports the failure.
    await this.refresh(tokens.accessToken).catch(() => false);
    return (await this.file.read())?.tokens.accessToken;
  }

  async replace(refused: string | undefined, attended: boolean): Promise<boolean> {
    return (await this.refresh(refused)) || (attended && this.signIn());
  }

  async widen(challenge: string): Promise<boolean> {
    const { error, scopes } = readChallenge(challenge);
    return error === 'insufficient_scope' && this.signIn(scopes);
  }

  /** Ends the grant, so that no copy of the file is of any use, and deletes the file. Returns what to tell the person. */
  async forget(): Promise<string> {
    const grant = await this.file.read();
    const failure = grant && (await this.revoke(grant));
    if (!(await this.file.remove())) return `No tokens are kept for ${this.url.href}.`;
    const forgot = `Forgot the tokens for ${this.url.href}.`;
    return failure
      ? `${forgot} They could not be revoked: ${failure} End the grant under "My access" in the console.`
      : forgot;
  }

  /** Returns the reason for a failure, if there was one. */
  private revoke({ authority, client, tokens }: Grant): Promise<string | undefined> {
    return new Issuer(this.egress, authority, client)
      .revoke(tokens)
      .then((isRevoked) => (isRevoked ? undefined : 'The issuer offers no revocation.'), messageOf);
  }

  private refresh(spent: string | undefined): Promise<boolean> {
    return (this.refreshing ??= this.refreshNow(spent).finally(() => (this.refreshing = undefined)));
  }

  private async refreshNow(spent: string | undefined): Promise<boolean> {
    const grant = await this.file.read();
    if (!grant) return false;
    const { accessToken, refreshToken, scopes } = grant.tokens;
    if (accessToken !== spent) return true;
    if (!refreshToken) return false;
    try {
      const tokens = await new Issuer(this.egress, grant.authority, grant.client).refresh(refreshToken, scopes);
      await this.file.write({ ...grant, tokens });
      return true;
    } catch (error) {
      // Only a refusal calls for a new sign-in. An outage passes.
      if (error instanceof OAuthFault && error.refusal) return false;
      throw new Error(`The sign-in could not be renewed. ${messageOf(error)} Try again later.`, { cause: error });
    }
  }

  private signIn(moreScopes?: readonly string[]): Promise<boolean> {
    return (this.signingIn ??= this.signInNow(moreScopes).finally(() => (this.signingIn = undefined)));
  }

  private async signInNow(moreScopes: readonly string[] | undefined): Promise<boolean> {
    try {
      await this.file.write(await this.obtain(moreScopes));
      return true;
    } catch (error) {
      throw new Error(`Signing in failed. ${messageOf(error)} Try again, or set SLUICE_KEY to a key.`, {
        cause: error,
      });
    }
  }

  /** Only a step-up reuses its OAuth client. After a 401 the client may be revoked, which only the browser would be told. */
  private async obtain(moreScopes: readonly string[] | undefined): Promise<Grant> {
    const held = moreScopes && (await this.file.read());
    if (held) return askInBrowser(this.egress, held.authority, [...held.tokens.scopes, ...moreScopes], held.client);
    const authority = await discoverAuthority(this.egress, { kind: 'url', url: this.url.href, headers: {} });
    return askInBrowser(this.egress, authority, authority.scopes);
  }
}
