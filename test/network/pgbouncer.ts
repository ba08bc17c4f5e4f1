import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort, until } from '@sluice/testing';

export const PGBOUNCER = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

/** A real PgBouncer in front of one database. */
export async function startPgBouncer(databaseUrl: string, settings: Record<string, string | number>) {
  const url = new URL(databaseUrl);
  const [folder, port] = await Promise.all([mkdtemp(join(tmpdir(), 'sluice-pgbouncer-')), freePort()]);
  const all = { listen_addr: '127.0.0.1', listen_port: port, unix_socket_dir: '', auth_type: 'any', ...settings };
  const lines = [
    '[databases]',
    `${url.pathname.slice(1)} = host=${url.hostname} port=${url.port} user=${url.username} password=${url.password}`,
    '[pgbouncer]',
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  await chmod(folder, 0o755);
  await writeFile(join(folder, 'pgbouncer.ini'), lines.join('\n'));

  const child = spawn(PGBOUNCER!, [...(process.getuid?.() === 0 ? ['-u', 'nobody'] : []), 'pgbouncer.ini'], {
    cwd: folder,
  });
  let output = '';
  child.stderr.on('data', (chunk: Buffer) => (output += chunk.toString()));
  await until('PgBouncer to start', () => output.includes('process up'));
  return {
    url: Object.assign(url, { port }).href,
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
      await rm(folder, { recursive: true });
    },
  };
}
