import { join } from 'node:path';
import { isLoopbackHost, type Store } from '@sluice/egress';

/** The folder where PostgreSQL's clients look for a socket when a URL names no host. */
const USUAL_SOCKET_FOLDER = '/var/run/postgresql';

/** Reads where `DATABASE_URL` or `REDIS_URL` leads, and leaves its credentials behind. */
export function locateStore(text: string): Store {
  // A URL for a Unix socket may have a user and no host, which `URL` does not take.
  const url = new URL(text.replace('@/', '@%2F/'));
  const usualPort = url.protocol.startsWith('redis') ? 6379 : 5432;
  const port = Number(url.searchParams.get('port') ?? url.port) || usualPort;
  const host = url.searchParams.get('host') ?? decodeURIComponent(url.hostname);
  const folder = host === '' || host === '/' ? USUAL_SOCKET_FOLDER : host.startsWith('/') ? host : undefined;
  const hasPassword = url.password !== '' || url.searchParams.has('password');
  // A port can be closed only for all hosts at once, and a server may well have to reach another database on the usual one.
  const closes = !hasPassword || (port !== usualPort && (folder !== undefined || isLoopbackHost(host)));
  return { port: closes ? port : undefined, socketFile: folder && join(folder, `.s.PGSQL.${port}`), hasPassword };
}
