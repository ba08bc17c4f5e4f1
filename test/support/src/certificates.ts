import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Certified {
  readonly certificate: string;
  readonly privateKey: string;
}

const REQUEST = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout key -out certificate';

/** Good for `name` and for loopback. Without an authority, it signs itself and can be one. */
export async function issueCertificate(name: string, authority?: Certified): Promise<Certified> {
  const cwd = await mkdtemp(join(tmpdir(), 'sluice-certificate-'));
  try {
    const args = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name},IP:127.0.0.1,IP:127.0.0.2`];
    if (authority) {
      await writeFile(join(cwd, 'authority'), authority.certificate + authority.privateKey);
      args.push('-CA', 'authority');
    }
    await promisify(execFile)('openssl', [...REQUEST.split(' '), ...args], { cwd });
    const read = (file: string) => readFile(join(cwd, file), 'utf8');
    return { certificate: await read('certificate'), privateKey: await read('key') };
  } finally {
    await rm(cwd, { recursive: true });
  }
}
