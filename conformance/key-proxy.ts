import { request } from 'node:http';
import { pipeline } from 'node:stream';
import { listen, type Listener } from './listen.ts';

/** The suite can send no key. This adds one, and passes on the rest as it came: Host, Origin and the case of names too. */
export function startKeyProxy(target: string, key: string): Promise<Listener> {
  return listen((incoming, response) => {
    const headers = [...incoming.rawHeaders, 'Authorization', `Bearer ${key}`];
    const outgoing = request(target, { method: incoming.method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode!, answer.rawHeaders).flushHeaders();
      pipeline(answer, response, () => outgoing.destroy());
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => outgoing.destroy());
    incoming.pipe(outgoing);
  });
}
