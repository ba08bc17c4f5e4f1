import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, type Stack, until } from '@sluice/testing';
import { Redis } from 'ioredis';
import { scratchFolder, startProgram } from '../harness/index.ts';

const SLOTS = 16_384;
export const PASSWORD = 'p@ss word';

interface Options {
  readonly nodes: number;
  /** Clients then need TLS, and the nodes announce an address that the certificate does not have. */
  readonly tls?: Readonly<Record<'certificate' | 'privateKey' | 'authority', string>>;
  /** Clients can't ask for the slots, as behind a proxy. */
  readonly hidden?: boolean;
}

/** A cluster of the machine's `redis-server`, which the other suites need too. Gives each node's port, and a client of it. */
export async function startRedisCluster(stack: Stack, { nodes: count, tls, hidden }: Options) {
  const cluster = hidden ? 'secret-cluster' : 'cluster';
  const announced = tls ? '127.0.0.3' : '127.0.0.1';
  const nodes = [];
  for (let index = 0; index < count; index++) {
    const [cwd, port, bus] = [await scratchFolder(stack), await freePort(), await freePort()];
    const settings = [
      `bind 127.0.0.1 ${tls ? announced : ''}`,
      `requirepass "${PASSWORD}"`,
      'save ""',
      'cluster-enabled yes',
      `cluster-port ${bus}`,
      `cluster-announce-ip ${announced}`,
      ...(hidden ? [`rename-command cluster ${cluster}`] : []),
      ...(tls ? ['port 0', `tls-port ${port}`, 'tls-cluster yes', 'tls-auth-clients no'] : [`port ${port}`]),
      ...(tls ? ['tls-cert-file node.pem', 'tls-key-file node.pem', 'tls-ca-cert-file authority.pem'] : []),
    ];
    await writeFile(join(cwd, 'redis.conf'), settings.join('\n'));
    if (tls) await writeFile(join(cwd, 'node.pem'), tls.certificate + tls.privateKey);
    if (tls) await writeFile(join(cwd, 'authority.pem'), tls.authority);
    await (await startProgram(stack, ['redis-server', 'redis.conf'], { cwd })).listening(port);

    const client = new Redis({ host: '127.0.0.1', port, password: PASSWORD, tls: tls && { ca: tls.authority } });
    stack.own({ stop: () => client.quit() });
    const [first, next] = [index, index + 1].map((each) => Math.floor((each * SLOTS) / count));
    await client.call(cluster, 'addslotsrange', first, next - 1);
    await client.call(cluster, 'set-config-epoch', index + 1);
    await nodes[0]?.client.call(cluster, 'meet', announced, port, bus);
    nodes.push({ port, client, host: announced });
  }
  for (const { client } of nodes)
    await until('the cluster', async () => String(await client.call(cluster, 'info')).includes('cluster_state:ok'));
  return nodes;
}
