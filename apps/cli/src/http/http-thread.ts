import { randomBytes } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { HOP_HEADER_BYTES, HOP_HOST, type HopAddress, Peer, sourceOfHop } from '@sluice/ipc';
import { observeHttp, Telemetry } from '@sluice/telemetry';
import type { FastifyInstance } from 'fastify';
import { logStrays, openLog } from '../process/log.ts';
import { releaseMemory } from '../process/release-memory.ts';
import { Closers } from '../resources/closers.ts';
import { openResources } from '../resources/open-resources.ts';
import { openApp } from './open-app.ts';
import type { ThreadMethods, ThreadSettings } from './start-http-thread.ts';

const { app: name, installation } = workerData as ThreadSettings;
const log = openLog(installation.logLevel);
const closers = new Closers(log);
const parent = new Peer((message) => parentPort!.postMessage(message, []));
const secret = randomBytes(32).toString('base64url');
let telemetry: Telemetry | undefined;
logStrays(log);

parent.serve({ listen, samples, stop } satisfies ThreadMethods);
parentPort!.on('message', parent.receive);

async function listen(): Promise<HopAddress> {
  const resources = await openResources(installation, log, closers);
  if (name === 'gateway') telemetry = closers.own(await Telemetry.open(log));
  const app = await openApp(resources, {
    api: name === 'api',
    gateway: telemetry && { telemetry, siblings: { parent, startLargeGateway: undefined } },
    maxHeaderSize: HOP_HEADER_BYTES,
    prepare,
  });
  await closers.own(app).listen(0, HOP_HOST);
  if (name === 'api') await releaseMemory();
  return { port: (app.getHttpServer().address() as AddressInfo).port, secret };
}

function prepare(fastify: FastifyInstance): void {
  // This side closes no connection, or the other could lose a request that it is just sending, or an early answer.
  fastify.server.keepAliveTimeout = 0;
  fastify.addHook('onSend', (_request, reply, _payload, done) => {
    reply.removeHeader('connection');
    done();
  });
  fastify.addHook('onRequest', (request, _, done) => {
    const source = sourceOfHop(request.headers, secret);
    if (source === undefined) return void request.socket.destroy();
    Object.defineProperty(request, 'ip', { value: source });
    done();
  });
  const logsRequests = name === 'api' && installation.logLevel === 'debug';
  observeHttp(fastify, { metrics: undefined, log, logs: () => logsRequests });
}

async function samples(): ReturnType<ThreadMethods['samples']> {
  return (await telemetry?.totals.read()) ?? [];
}

async function stop(): ReturnType<ThreadMethods['stop']> {
  await closers.closeAll();
  // The answer is posted before an immediate runs.
  return samples().finally(() => setImmediate(() => process.exit()));
}
