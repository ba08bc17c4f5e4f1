import { join } from 'node:path';
import { ProblemBody } from '@sluice/contracts';
import { tryParseJson } from '@sluice/protocol';
import { OPERATOR_TOKEN_FILE, readIfPresent } from '../settings/data-folder.ts';
import type { RemoteFlags } from './flags.ts';

const TIMEOUT_MS = 150_000;
const LOOPBACK = /^(127\.\d+\.\d+\.\d+|localhost|\[::1\])$/;

/** The installation refused a request, as opposed to being out of reach. */
export class RemoteProblem extends Error {
  constructor(readonly body: ProblemBody) {
    super(`${body.detail} (${body.code})`);
  }
}

/** One tenant of a running installation, over REST. */
export class Remote {
  private constructor(
    readonly url: string,
    readonly tenant: string,
    private readonly token: string,
  ) {}

  static async of({ url, tenant, dataDir }: RemoteFlags): Promise<Remote> {
    const parsed = URL.parse(url);
    if (!parsed?.protocol.startsWith('http')) throw new Error('--url must be an http or https URL.');
    // The operator token of this machine is never sent to another.
    const token = process.env.SLUICE_TOKEN?.trim() || (LOOPBACK.test(parsed.hostname) && (await localToken(dataDir)));
    if (!token) throw new Error('Set SLUICE_TOKEN to a key of the tenant, or to the operator token.');
    return new Remote(url.replace(/\/+$/, ''), tenant, token);
  }

  /** `path` is below the tenant, or with a leading slash below `/v1`. Returns the answer's text. */
  async send(method: string, path: string, body?: string | Uint8Array<ArrayBuffer>): Promise<string> {
    const below = path.startsWith('/') ? path : `/tenants/${encodeURIComponent(this.tenant)}/${path}`;
    const response = await fetch(`${this.url}/v1${below}`, {
      method,
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      throw new Error(`Cannot reach ${this.url}`, { cause: error.cause ?? error.message });
    });
    const text = await response.text();
    if (response.ok && !response.headers.get('content-type')?.includes('html')) return text;
    const { data: problem } = ProblemBody.safeParse(tryParseJson(text));
    throw problem
      ? new RemoteProblem(problem)
      : new Error(`${this.url} answered ${response.status}, and not as Sluice does.`);
  }
}

async function localToken(dataDir = process.env.SLUICE_DATA_DIR ?? '.sluice'): Promise<string | undefined> {
  return process.env.SLUICE_OPERATOR_TOKEN ?? (await readIfPresent(join(dataDir, OPERATOR_TOKEN_FILE)));
}
