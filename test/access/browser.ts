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
