// Sluice is started with this as a preload. It names each thread after its script, so that /proc tells them apart.
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { isMainThread } from 'node:worker_threads';

if (!isMainThread)
  writeFileSync('/proc/thread-self/comm', basename(process.argv[1] ?? 'thread', '.js').replace('-thread', ''));
