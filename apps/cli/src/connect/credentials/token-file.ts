import { hash, randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Authority, OAuthClient, Tokens } from '@sluice/mcp-client';
import { asObject, isObject, tryParseJson } from '@sluice/protocol';
import { readIfPresent } from '../../settings/data-folder.ts';

/** A grant is stored with its issuer, so that a refresh token only ever goes back to where it came from. */
export interface Grant {
  readonly authority: Authority;
  readonly client: OAuthClient;
  readonly tokens: Tokens;
}

/** Stores the sign-in at one MCP URL, in a file that only its owner can read. */
export class TokenFile {
  private readonly path: string;

  constructor(private readonly url: URL) {
    const config = process.env.XDG_CONFIG_HOME || process.env.APPDATA || join(homedir(), '.config');
    this.path = join(config, 'sluice', 'tokens', `${hash('sha256', url.href).slice(0, 32)}.json`);
  }

  /** A damaged file counts as none, and the next sign-in replaces it. */
  async read(): Promise<Grant | undefined> {
    const { authority, client, tokens } = asObject(tryParseJson((await readIfPresent(this.path)) ?? ''));
    const whole = isObject(authority) && isObject(client) && typeof asObject(tokens).accessToken === 'string';
    return whole ? ({ authority, client, tokens } as unknown as Grant) : undefined;
  }

  /** The file is replaced by a rename, since other processes may be reading it. */
  async write(grant: Grant): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const draft = `${this.path}.${randomUUID()}`;
    await writeFile(draft, JSON.stringify({ url: this.url, ...grant }), { mode: 0o600, flush: true });
    await rename(draft, this.path);
  }

  /** Returns whether the file existed. */
  async remove(): Promise<boolean> {
    const wasKept = (await readIfPresent(this.path)) !== undefined;
    await rm(this.path, { force: true });
    return wasKept;
  }
}
