import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** Signs in by a library's own `auth` function, and gives the provider, which is the part that it leaves to the application. */
export async function signIn(auth, serverUrl) {
  const listener = createServer((_, response) => response.end('Signed in.'));
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  const redirectUrl = `http://127.0.0.1:${listener.address().port}/back`;
  const kept = {};
  const provider = {
    redirectUrl,
    clientMetadata: {
      client_name: 'Agent',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    state: () => (kept.state = randomUUID()),
    storedState: () => kept.state,
    async redirectToAuthorization(url) {
      execFile(process.env.BROWSER, [url.href]);
      const [request] = await once(listener.ref(), 'request').finally(() => listener.unref());
      const { code, iss, state } = Object.fromEntries(new URL(request.url, redirectUrl).searchParams);
      await auth(provider, { serverUrl, authorizationCode: code, iss, callbackIssuer: iss, callbackState: state });
    },
  };
  for (const name of ['ClientInformation', 'Tokens', 'CodeVerifier', 'DiscoveryState']) {
    provider[`save${name}`] = (value) => void (kept[name] = value);
    provider[name[0].toLowerCase() + name.slice(1)] = () => kept[name];
  }
  await auth(provider, { serverUrl });
  return provider;
}
