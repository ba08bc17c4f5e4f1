import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Publishes one JSON document over https on loopback, under a certificate that is made for it and is its own authority. */
export async function hostDocument() {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-ca-'));
  const [keyFile, caFile] = [join(folder, 'key.pem'), join(folder, 'ca.pem')];
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test';
  const rest = ['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', keyFile, '-out', caFile];
  execFileSync('openssl', [...command.split(' '), ...rest], { stdio: 'pipe' });

  let document = {};
  const server = createServer({ key: readFileSync(keyFile), cert: readFileSync(caFile) }, (_request, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(document)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    caFile,
    url: `https://127.0.0.1:${server.address().port}/client.json`,
    publish: (next: object) => void (document = next),
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
      rmSync(folder, { recursive: true });
    },
  };
}
