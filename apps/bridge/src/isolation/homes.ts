import { hash, randomUUID } from 'node:crypto';
import { existsSync, realpathSync, renameSync, rmdirSync } from 'node:fs';
import { lstat, mkdir, readdir, readlink, rm, stat, symlink, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { LIMITS, type Log, messageOf } from '@sluice/contracts';
import { type CommandTarget, type Ticket, UpstreamFailure } from '@sluice/mcp-client';

const DAY_MS = 86_400_000;
const SPARE = '.spare';

/**
 * The home folders of commands, as `homes/TENANT/SERVER/HOLDER`, so that what one keeps there reaches nobody else.
 * The home that a spare was started in can't be moved under it, so its holder's name is a link to that one.
 */
export class Homes {
  private readonly root: string;
  private readonly sweeping: NodeJS.Timeout;

  constructor(dataDir: string, log: Log) {
    this.root = join(dataDir, 'homes');
    // The first sweep comes a day after the start, by when the worker has listed every server that still exists.
    this.sweeping = setInterval(() => {
      this.sweep(Date.now()).catch((error) => log.warn({ error: messageOf(error) }, 'Unused homes were not erased'));
    }, DAY_MS).unref();
  }

  async open(ticket: Ticket, target: CommandTarget): Promise<string> {
    return this.make(await followed(this.ofHolder(ticket, target)));
  }

  /** A new home that is nobody's yet, with a link that says so. */
  async openSpare(ticket: Ticket): Promise<string> {
    const home = await this.make(join(this.ofServer(ticket), randomUUID()));
    await symlink(basename(home), home + SPARE);
    return home;
  }

  /** A spare that nobody took. What is left here, the sweep finds. */
  async eraseSpare(home: string): Promise<void> {
    await rm(home, { recursive: true, force: true })
      .then(() => rm(home + SPARE, { force: true }))
      .catch(() => {});
  }

  /**
   * Makes the spare's home the holder's, unless the holder has kept something in its own. This is synchronous, so that
   * no other start can open either home halfway through.
   */
  claimSpare(home: string, ticket: Ticket, target: CommandTarget): boolean {
    const own = this.ofHolder(ticket, target);
    try {
      // This fails unless the folder is empty.
      if (existsSync(own)) rmdirSync(realpathSync(own));
      renameSync(home + SPARE, own);
      return true;
    } catch {
      return false;
    }
  }

  private async make(home: string): Promise<string> {
    await mkdir(home, { recursive: true, mode: 0o700 }).catch(({ code }: NodeJS.ErrnoException) => {
      const message = `The command's home can't be made in ${this.root} (${code}). Give the bridge a SLUICE_DATA_DIR that it may write to.`;
      throw new UpstreamFailure('unreachable', message, false);
    });
    return home;
  }

  /** Notes that the server still exists. */
  async keep(ticket: Ticket): Promise<void> {
    await utimes(this.ofServer(ticket), new Date(), new Date()).catch(() => {});
  }

  erase(ticket: Ticket): Promise<void> {
    return rm(this.ofServer(ticket), { recursive: true, force: true });
  }

  /** The bridge has no database, so it tells that a server is gone by the worker's no longer listing it. */
  async sweep(nowMs: number): Promise<void> {
    const foldersIn = async (path: string) => (await readdir(path).catch(() => [])).map((name) => join(path, name));
    for (const tenant of await foldersIn(this.root)) {
      for (const server of await foldersIn(tenant)) {
        const isUnused = (await stat(server)).mtimeMs < nowMs - LIMITS.unusedHomeDays * DAY_MS;
        if (isUnused) await rm(server, { recursive: true, force: true });
        // A bridge that crashed leaves its spares' homes behind.
        for (const link of (await foldersIn(server)).filter((path) => path.endsWith(SPARE))) {
          if ((await lstat(link)).mtimeMs < nowMs - 2 * LIMITS.spareMs) await this.eraseSpare(await followed(link));
        }
      }
    }
  }

  close(): void {
    clearInterval(this.sweeping);
  }

  private ofHolder(ticket: Ticket, target: CommandTarget): string {
    return join(this.ofServer(ticket), `${encodeURIComponent(ticket.holder ?? 'worker')}.${programOf(target)}`);
  }

  private ofServer({ tenantId, serverId }: Ticket): string {
    return join(this.root, encodeURIComponent(tenantId), encodeURIComponent(serverId));
  }
}

/** The folder beside it that a link names, or else the path itself. */
async function followed(path: string): Promise<string> {
  return join(dirname(path), basename(await readlink(path).catch(() => path)));
}

/** Another program under the same server's name must not find what this one kept, where a new version of it should. */
function programOf({ template, command, args }: CommandTarget): string {
  const first = args.find((text) => !text.startsWith('-') && text !== 'run') ?? '';
  const name = first.startsWith('/') ? basename(first) : first.replace(/(?<=.)(@|==)[^/]*$/, '');
  return hash('sha256', JSON.stringify(template ? [template.name] : [basename(command), name])).slice(0, 12);
}
