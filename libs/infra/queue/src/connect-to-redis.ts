import { isIP } from 'node:net';
import { messageOf } from '@sluice/contracts';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import connectors from 'ioredis/built/connectors/index.js';

/** A wait for a job or an event ends after this long, so that a connection which stays silent for longer must be dead. */
export const BLOCK_MS = 2000;

const TIMEOUTS = { connectTimeout: 5000, socketTimeout: 2 * BLOCK_MS };

/** A cluster finds its way to another node by itself. */
const RECONNECTING = {
  ...TIMEOUTS,
  maxRetriesPerRequest: null,
  retryStrategy: (attempts) => Math.min(attempts * 100, 1000),
  // After a failover the old primary is a replica. The 2 has the command sent again on the new connection.
  reconnectOnError: ({ message }) => message.includes('READONLY') && 2,
} satisfies RedisOptions;

/** Connects to the server at the URL or, if that is a node of a cluster, to the cluster. */
export async function connectToRedis(url: string): Promise<Redis | Cluster> {
  const { protocol, hostname } = new URL(url);
  const name = isIP(hostname.replace(/^\[|\]$/g, '')) ? undefined : hostname;
  // Node sends no server name unless it is given one, and some hosts route by it.
  const tls = protocol === 'rediss:' ? { servername: name } : undefined;
  const node = new Redis(url, { lazyConnect: true, ...RECONNECTING, ...(tls && { tls }) });
  try {
    await opened(node);
    if (!(await isClusterNode(node))) return node;
  } catch (cause) {
    node.disconnect();
    throw new Error('Could not connect to Redis at REDIS_URL', { cause });
  }

  node.disconnect();
  const cluster = clusterOf(node.options);
  await opened(cluster).catch((cause: unknown) => {
    cluster.disconnect();
    throw new Error('REDIS_URL leads to a cluster that is down, or whose nodes are out of reach', { cause });
  });
  return cluster;
}

/** The URL, and the same for each other node if it leads to a cluster. */
export async function redisNodes(url: string): Promise<string[]> {
  const connection = await connectToRedis(url);
  const nodes = connection instanceof Cluster ? connection.nodes() : [];
  connection.disconnect();
  const urls = nodes.map(({ options: { host = '', port } }) => {
    const hostname = host.includes(':') ? `[${host}]` : host;
    return Object.assign(new URL(url), { hostname, port: String(port) }).href;
  });
  return [url, ...urls];
}

/** Connecting fails with "Connection is closed", and a cluster that is down keeps it waiting. The reason comes as an event. */
function opened(connection: Redis | Cluster): Promise<void> {
  return new Promise((resolve, reject) => {
    let lastError: Error | undefined;
    connection.on('error', (error: Error) => (lastError = error));
    connection.once('close', () => setImmediate(() => reject(lastError ?? new Error('It closed the connection.'))));
    connection.connect().then(resolve, (error: Error) => reject(lastError ?? error));
  });
}

/** A proxy in front of a cluster may pass on a node's `INFO`, but it has no slots to tell of. */
async function isClusterNode(node: Redis): Promise<boolean> {
  if (!/^(cluster_enabled:1|(redis|server)_mode:cluster)/m.test(await node.info())) return false;
  return node.cluster('SLOTS').then(
    () => true,
    (error: Error) => (messageOf(error).startsWith('NOPERM') ? Promise.reject(error) : false),
  );
}

function clusterOf({ host, port, username, password, family, tls }: RedisOptions): Cluster {
  return new Cluster([{ host, port }], {
    lazyConnect: true,
    // A name that was resolved here would be lost to TLS, and would go stale when its node is replaced.
    dnsLookup: (name, found) => found(null, name),
    slotsRefreshTimeout: 5000,
    redisOptions: {
      username,
      password,
      family,
      tls,
      maxRetriesPerRequest: null,
      ...TIMEOUTS,
      Connector: NodeConnector as RedisOptions['Connector'],
    },
  });
}

/** A node is asked for under its own name. One that is known only by its address must have a certificate for the URL's. */
class NodeConnector extends connectors.StandaloneConnector {
  constructor(options: RedisOptions) {
    const { host = '', tls } = options;
    super(tls && !isIP(host) ? { ...options, tls: { servername: host } } : options);
  }
}
