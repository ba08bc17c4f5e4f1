import { request } from 'node:http';
import { readAnswer, type Stack } from '@sluice/testing';

/** Sends what the console would, and keeps cookies. */
export function newBrowser(stack: Stack, cookies = new Map<string, string>()) {
  const send = async (method, path, body?) => {
    const response = await fetch(`${stack.sluice.url}/v1/${path}`, {
      method,
      headers: { 'sluice-console': '1', 'content-type': 'application/json', cookie: [...cookies.values()].join('; ') },
      body: JSON.stringify(body),
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    return readAnswer(response);
  };
  return { send, cookies, who: async () => (await send('GET', 'session')).body.session?.name };
}

/** The status of a POST that a browser with no cookies sends from another loopback address. */
export function sendFrom(localAddress: string, url: string, body: object): Promise<number> {
  const headers = { 'sluice-console': '1', 'content-type': 'application/json' };
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', localAddress, family: 4, headers }, (response) =>
      resolve(response.resume().statusCode!),
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}
