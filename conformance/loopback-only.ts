// Preloaded into the suite, whose mocks would listen on every interface, and one of whose scenarios fetches a URL.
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

Server.prototype.listen = new Proxy(Server.prototype.listen, {
  apply(listen, server: Server, args: unknown[]) {
    const options = optionsOf(args);
    const callbacks = args.filter((arg) => typeof arg === 'function');
    return Reflect.apply(listen, server, options.path ? args : [{ ...options, host: LOOPBACK }, ...callbacks]);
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
