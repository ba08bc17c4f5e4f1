// A preload for peers in Node, which listen on every interface and whose `fetch` takes no proxy from the environment.
import { Server } from 'node:net';
import { EnvHttpProxyAgent } from 'undici';

const { listen } = Server.prototype;
Server.prototype.listen = function (this: Server, port: unknown, ...rest: unknown[]) {
  return Reflect.apply(listen, this, [port, '127.0.0.1', rest.find((each) => typeof each === 'function')]) as Server;
};

const direct = fetch;
const dispatcher = new EnvHttpProxyAgent() as unknown as RequestInit['dispatcher'];
globalThis.fetch = (input, init) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input);
  return direct(input, hostname === '127.0.0.1' ? init : { ...init, dispatcher });
};
