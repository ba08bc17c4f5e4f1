// Stands in for Sluice in tests that kill or interrupt the process that owns a cluster.
import { startCluster } from '../src/index.ts';

const cluster = await startCluster({ folder: process.argv[2]! });
process.on('SIGINT', () => process.send!('draining'));
process.on('message', () => process.exit());
process.send!(cluster.url);
