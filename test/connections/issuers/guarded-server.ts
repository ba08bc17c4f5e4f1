import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, NotesServer, type Stack, textOf, until, type Wire } from '@sluice/testing';
import { calculateJwkThumbprint, EmbeddedJWK, jwtVerify } from 'jose';

export async function listen(stack: Stack, serve: (...args: Parameters<RequestListener>) => Promise<unknown>) {
  const server = createServer((request, response) => {
    serve(request, response).catch((error) => response.writeHead(500).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stack.own({ stop: async () => server.close().closeAllConnections() });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

const proofsSeen = new Set();

/** Checks a proof by RFC 9449, section 4.3, and gives its claims and the thumbprint of its key. */
export async function verifyProof(request, origin) {
  const options = { typ: 'dpop+jwt', algorithms: ['ES256'], maxTokenAge: 300 };
  const { payload, protectedHeader } = await jwtVerify(request.headers.dpop, EmbeddedJWK, options);
  const isRight = payload.htm === request.method && payload.htu === origin + request.url.split('?')[0];
  if (!isRight || proofsSeen.has(payload.jti)) throw new Error('The proof is for another request.');
  proofsSeen.add(payload.jti);
  return { ...payload, jkt: await calculateJwkThumbprint(protectedHeader.jwk!) } as Record<string, unknown>;
}

export interface Guard {
  /** Without it, the server publishes no metadata of its own. */
  issuer?: string;
  holderOf(token: string): Wire;
  scopes?: string[];
  metadata?: object;
  sessions?: boolean;
  /** It then takes only bound tokens, with a proof that has its nonce. */
  dpop?: boolean;
  /** Answers every other path. */
  otherwise?: (...args: Parameters<RequestListener>) => Promise<unknown>;
}

/** A server that takes the tokens of any issuer, as far as `holderOf` gives `{account, jkt?}` for them. */
export async function startGuarded(stack: Stack, guard: Guard) {
  const notes = stack.own(new NotesServer(guard.sessions ?? false));
  const [seen, expired] = [new Set<string>(), new Set<string>()];
  const state = { nonce: randomUUID(), expireTokens: () => seen.forEach((token) => expired.add(token)) };
  const origin = await listen(stack, async (request, response) => {
    const { issuer, scopes, dpop, otherwise } = guard;
    const place = '/.well-known/oauth-protected-resource/mcp';
    if (request.url === place && issuer) {
      const usual = { resource: `${origin}/mcp`, authorization_servers: [issuer], scopes_supported: scopes };
      return sendJson(response, 200, { ...usual, ...guard.metadata });
    }
    if (!request.url!.startsWith('/mcp')) return otherwise ? otherwise(request, response) : sendJson(response, 404, {});

    const scheme = dpop ? 'DPoP' : 'Bearer';
    const refuse = (error) => {
      const challenge = `${scheme} error="${error}"${issuer ? `, resource_metadata="${origin}${place}"` : ''}`;
      sendJson(response, 401, { error }, { 'www-authenticate': challenge, ...(dpop && { 'dpop-nonce': state.nonce }) });
    };
    const [given, token = ''] = request.headers.authorization?.split(' ') ?? [];
    const holder = given === scheme && !expired.has(token) && (await guard.holderOf(token));
    if (!holder || Boolean(holder.jkt) !== Boolean(dpop)) return refuse('invalid_token');
    if (dpop) {
      const { jkt, ath, nonce } = await verifyProof(request, origin);
      if (jkt !== holder.jkt || ath !== hash('sha256', token, 'base64url')) return refuse('invalid_dpop_proof');
      if (nonce !== state.nonce) return refuse('use_dpop_nonce');
    }
    seen.add(token);
    return notes.serve(request, response, holder.account);
  });
  return Object.assign(state, { origin, url: `${origin}/mcp`, sessions: notes.sessions });
}

/** A tenant with that server, and a member whose connection `mine` an administrator makes. */
export async function connectTo(stack: Stack, url: string, follow: (url: string, account: string) => Promise<URL>) {
  const tenant = await stack.tenant();
  await tenant.admin.put('servers/notes', { url });
  const agent = await tenant.agent();
  const member = tenant.admin.as(agent.key);
  const at = (action = '', name = 'mine') => `servers/notes/connections/${name}${action}?owner=${agent.principal}`;
  const settled = (name?: string) =>
    until('the list', async () => {
      const shown = await member.get(at('', name));
      return shown.status !== 'indexing' && shown;
    });
  const begin = async (name?: string) => (await member.post(at('/authorize', name))).url;
  return {
    tenant,
    agent,
    member,
    at,
    begin,
    settled,
    put: (oauth, name?: string) => tenant.admin.put(at('', name), { label: name ?? 'Mine', oauth }),
    async signIn(account = 'ann', name?: string) {
      await member.post('authorizations', { query: (await follow(await begin(name), account)).search });
      return settled(name);
    },
    async read(args = {}) {
      const result = await agent.call('notes__read_notes', args);
      return codeOf(result) ?? textOf(result);
    },
  };
}
