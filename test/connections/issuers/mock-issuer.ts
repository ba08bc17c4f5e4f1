import { hash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import type { Stack, Wire } from '@sluice/testing';
import { listen, sendJson, verifyProof } from './guarded-server.ts';

export const APP = { clientId: 'app', clientSecret: 'secret-of-the-app' };

type Form = Record<string, string>;

/** Where an authorization server differs from one that follows the RFCs. */
export interface Habits {
  /** Of the issuer, as the server names it. */
  path?: string;
  /** Changes its metadata. Null publishes none. */
  metadata?: (origin: string) => object | null;
  /** Gives an error, which it shows instead of a sign-in. */
  refuseSignIn?: (params: Form) => unknown;
  /** Gives the account that a grant of another kind stands for. */
  grant?: (form: Form) => Wire;
  /** Turns the standard answer into its own status and body. `asked` has the parameters of the sign-in. */
  answer?: (standard: Wire, request: { form: Form; asked: Form; inHeader: boolean }) => Wire;
  wantsNonce?: boolean;
}

/** It checks clients, PKCE and proofs, rotates refresh tokens, and remembers who signed in first unless it gets a `prompt`. */
export class MockIssuer {
  origin = '';
  readonly signIns: Form[] = [];
  readonly grants: string[] = [];
  readonly refreshTokens = new Map();
  private readonly accessTokens = new Map();
  private readonly codes = new Map();
  private readonly clients = new Map([[APP.clientId, APP.clientSecret]]);
  private remembered: string | undefined;

  constructor(readonly habits: Habits = {}) {}

  async start(stack: Stack) {
    this.origin = await listen(stack, this.serve);
    return this;
  }

  get issuer() {
    return this.origin + (this.habits.path ?? '');
  }

  readonly holderOf = (token) => this.accessTokens.get(token);

  readonly serve = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, this.origin);
    if (pathname.includes('/.well-known/') && !pathname.includes('protected-resource')) return this.describe(response);
    if (pathname.endsWith('/authorize')) return this.authorize(Object.fromEntries(searchParams), request, response);
    if (pathname.endsWith('token')) return this.token(request, response);
    if (pathname !== '/register') return sendJson(response, 404, {});
    const [client_id, client_secret] = [`registered-${randomUUID()}`, randomUUID()];
    this.clients.set(client_id, client_secret);
    sendJson(response, 201, { client_id, client_secret, client_secret_expires_at: '0', scope: null });
  };

  private describe(response) {
    const changes = this.habits.metadata?.(this.origin);
    if (changes === null) return sendJson(response, 404, {});
    sendJson(response, 200, {
      issuer: this.issuer,
      authorization_endpoint: `${this.origin}/authorize`,
      token_endpoint: `${this.origin}/token`,
      registration_endpoint: `${this.origin}/register`,
      code_challenge_methods_supported: ['S256'],
      ...changes,
    });
  }

  private authorize(asked: Form, request, response) {
    const error = this.habits.refuseSignIn?.(asked) || (asked.code_challenge_method !== 'S256' && 'No PKCE.');
    if (error) return sendJson(response, 400, { error });
    this.signIns.push(asked);
    if (/login|select_account/.test(asked.prompt ?? '')) this.remembered = undefined;
    this.remembered ??= request.headers.account;
    const code = randomUUID();
    this.codes.set(code, { asked, account: this.remembered });
    response.writeHead(302, { location: `${asked.redirect_uri}?code=${code}&state=${asked.state}` }).end();
  }

  private async token(request, response) {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const proof = request.headers.dpop && (await verifyProof(request, this.origin));
    if (this.habits.wantsNonce && proof.nonce !== 'of-the-issuer')
      return sendJson(response, 400, { error: 'use_dpop_nonce' }, { 'dpop-nonce': 'of-the-issuer' });
    this.grants.push(form.grant_type!);

    const basic = request.headers.authorization?.replace('Basic ', '');
    const [id, secret] = basic ? atob(basic).split(':') : [form.client_id, form.client_secret];
    const held = this.clients.get(id!) === secret && (await this.redeem(form, proof?.jkt));
    const standard = held
      ? this.issue({ ...held, jkt: proof?.jkt })
      : { error: held === false ? 'invalid_client' : 'invalid_grant' };
    const own = this.habits.answer?.(standard, { form, asked: held?.asked ?? {}, inHeader: Boolean(basic) });
    const [status, body] = own ?? [held ? 200 : 400, standard];
    if (typeof body === 'string') response.writeHead(status, { 'content-type': 'text/plain' }).end(body);
    else sendJson(response, status, body);
  }

  private async redeem(form: Form, jkt) {
    const take = (map, key) => [map.get(key), map.delete(key)][0];
    if (form.grant_type === 'refresh_token') {
      const held = take(this.refreshTokens, form.refresh_token);
      return held?.jkt === jkt ? held : undefined;
    }
    if (form.grant_type === 'authorization_code') {
      const held = take(this.codes, form.code);
      return held?.asked.code_challenge === hash('sha256', form.code_verifier!, 'base64url') ? held : undefined;
    }
    const account = await this.habits.grant?.(form);
    return account ? { account, asked: form } : undefined;
  }

  private issue(held) {
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    this.accessTokens.set(access_token, held);
    this.refreshTokens.set(refresh_token, held);
    const token_type = held.jkt ? 'DPoP' : 'Bearer';
    return { access_token, refresh_token, token_type, expires_in: 3600, scope: held.asked.scope };
  }
}

/** Does what a browser would in which `account` is typed if the issuer asks. */
export async function follow(url: string, account: string): Promise<URL> {
  const response = await fetch(url, { redirect: 'manual', headers: { account } });
  if (response.status !== 302) throw new Error(`The issuer shows ${await response.text()}`);
  return new URL(response.headers.get('location')!);
}
