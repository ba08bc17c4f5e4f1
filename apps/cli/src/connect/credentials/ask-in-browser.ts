import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LIMITS } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { type Authority, Issuer, type OAuthClient } from '@sluice/mcp-client';
import pTimeout from 'p-timeout';
import { openBrowser } from './open-browser.ts';
import { registerApp } from './register-app.ts';
import type { Grant } from './token-file.ts';

const randomWord = () => randomBytes(32).toString('base64url');

/** The code flow of a native app (RFC 8252): the person's browser brings the answer to a port on loopback. */
export async function askInBrowser(
  egress: Egress,
  authority: Authority,
  scopes: readonly string[],
  registered?: OAuthClient,
): Promise<Grant> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
    const client = registered ?? (await registerApp(egress, authority, redirectUri));
    const issuer = new Issuer(egress, authority, client);
    const request = { redirectUri, scopes, state: randomWord(), verifier: randomWord() };
    const link = await issuer.authorizationUrl(request);

    console.error(`sluice: to sign in, open this link if no browser does:\n${link}`);
    openBrowser(link);
    const answer = await pTimeout(answerTo(request.state, server), {
      milliseconds: LIMITS.commandSignInMs,
      message: 'Nobody finished it in the browser.',
    });
    return { authority, client, tokens: await issuer.redeem(answer, request) };
  } finally {
    server.close().closeAllConnections();
  }
}

/** Any page can reach the port, so a request without the state ends nothing. */
function answerTo(state: string, server: Server): Promise<URLSearchParams> {
  return new Promise((resolve) => {
    server.on('request', (request, response) => {
      const query = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams;
      if (query?.get('state') !== state) return void response.writeHead(404).end();
      response
        .writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' })
        .end(`${query.has('code') ? 'Sluice has your answer' : 'Nothing was allowed'}. You can close this tab.`);
      resolve(query);
    });
  });
}
