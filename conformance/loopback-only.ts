// Preloaded into the suite, whose mocks would listen on every interface, and one of whose scenarios fetches a URL.
import dns from 'node:dns';
import { isIPv4, Server, Socket } from 'node:net';

const LOOPBACK = '127.0.0.1';

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** Both `listen` and `connect` take options, a path, or a port and perhaps a host. */
function optionsOf([first, second]: unknown[]): { host?: string; path?: string; port?: unknown } {
  if (typeof first === 'object' && first !== null) return first;
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { path: first };
  return {
    port: typeof first === 'function' ? 0 : (first ?? 0),
    host: typeof second === 'string' ? second : undefined,
  };
}

/** Given a host, `listen` binds only after a look-up. The mocks give none, and read their port as soon as it returns. */
function withInstantLookup<T>(bind: () => T): T {
  const { lookup } = dns;
  const instant = (_: string, ...rest: unknown[]) => {
    const found = rest.length > 1 ? [[{ address: LOOPBACK, family: 4 }]] : [LOOPBACK, 4];
    (rest.at(-1) as (error: null, ...found: unknown[]) => void)(null, ...found);
  };
  Object.assign(dns, { lookup: instant });
  try {
    return bind();
  } finally {
    Object.assign(dns, { lookup });
  }
}

Server.prototype.listen = new Proxy(Server.prototype.listen, {
  apply(listen, server: Server, args: unknown[]) {
    const options = optionsOf(args);
    const callbacks = args.filter((arg) => typeof arg === 'function');
    if (options.path) return Reflect.apply(listen, server, args);
    return withInstantLookup(() => Reflect.apply(listen, server, [{ ...options, host: LOOPBACK }, ...callbacks]));
  },
});

Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
  apply(connect, socket: Socket, args: unknown[]) {
    // `net.connect` passes its arguments on as one array.
    const { host, path } = optionsOf(Array.isArray(args[0]) ? args[0] : args);
    if (path || !host || isLoopback(host)) return Reflect.apply(connect, socket, args);
    process.nextTick(() => socket.destroy(new Error(`The suite may connect only to loopback, and ${host} is not.`)));
    return socket;
  },
});
