import { hash } from 'node:crypto';
import { mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { LIMITS, type Log, messageOf } from '@sluice/contracts';
import { type CommandTarget, type Ticket, UpstreamFailure } from '@sluice/mcp-client';

const DAY_MS = 86_400_000;

/** The home folders of commands, as `homes/TENANT/SERVER/HOLDER`, so that what one keeps there reaches nobody else. */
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
    const home = join(this.ofServer(ticket), `${encodeURIComponent(ticket.holder ?? 'worker')}.${programOf(target)}`);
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
      }
    }
  }

  close(): void {
    clearInterval(this.sweeping);
  }

  private ofServer({ tenantId, serverId }: Ticket): string {
    return join(this.root, encodeURIComponent(tenantId), encodeURIComponent(serverId));
  }
}

/** Another program under the same server's name must not find what this one kept, where a new version of it should. */
function programOf({ template, command, args }: CommandTarget): string {
  const first = args.find((text) => !text.startsWith('-') && text !== 'run') ?? '';
  const name = first.startsWith('/') ? basename(first) : first.replace(/(?<=.)(@|==)[^/]*$/, '');
  return hash('sha256', JSON.stringify(template ? [template.name] : [basename(command), name])).slice(0, 12);
}
