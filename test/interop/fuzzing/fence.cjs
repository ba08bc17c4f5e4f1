// Sluice loads this file while it is fuzzed. Syslog and name lookups use no proxy, so the proxy alone would not hold a made-up address.
const { ChildProcess } = require('node:child_process');
const dns = require('node:dns');
const { syncBuiltinESMExports } = require('node:module');
const { isIP, Server, Socket } = require('node:net');
const { getEnvironmentData, isMainThread, setEnvironmentData } = require('node:worker_threads');

// Sluice asks its own port for a sign-in link as it starts.
const PORTS = [...process.env.FENCE_PORTS.split(','), process.argv[process.argv.indexOf('--port') + 1]];

// The listening thread also reaches the ports that Sluice's other threads have opened, such as the api's.
if (isMainThread) setEnvironmentData('fence', new SharedArrayBuffer(2 ** 16));
const threadPorts = new Uint8Array(getEnvironmentData('fence'));
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  if (!isMainThread) this.once('listening', () => (threadPorts[this.address().port] = 1));
  return listen.apply(this, args);
};
const isOpen = (port) => PORTS.includes(String(port)) || (isMainThread && threadPorts[port] === 1);

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, port, path } = typeof first === 'object' ? first : { port: first, host: second };
  if (path ? path.includes('.s.PGSQL.') : host === '127.0.0.1' && isOpen(port)) return connect.apply(this, args);
  process.stderr.write(`The fence refused ${path ?? host}:${port}\n`);
  process.nextTick(() => this.destroy(Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' })));
  return this;
};

const unknown = (name) => Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: 'ENOTFOUND' });
const [{ lookup }, { lookup: promised }] = [dns, dns.promises];
dns.lookup = (name, ...rest) => (isIP(name) ? lookup(name, ...rest) : process.nextTick(rest.at(-1), unknown(name)));
dns.promises.lookup = (name, options) => (isIP(name) ? promised(name, options) : Promise.reject(unknown(name)));
syncBuiltinESMExports();

ChildProcess.prototype.spawn = ({ file }) => {
  process.stderr.write(`The fence refused to run ${file}\n`);
  throw new Error('No command runs here.');
};

process.stderr.write('The fence is up\n');
