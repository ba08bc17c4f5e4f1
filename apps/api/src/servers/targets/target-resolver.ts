import { Injectable } from '@nestjs/common';
import { Problem, type ServerAddress, type ServerSpec } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { Egress, type TlsIdentity } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { commandTarget, type Target } from '@sluice/mcp-client';
import { Keyring } from '@sluice/secrets';
import type { Actor } from '../../auth/actor.ts';
import { checkFolderPaths } from './check-folder-paths.ts';
import { fillTemplate } from './fill-template.ts';
import { decryptTemplate } from './template-rows.ts';

/** Decides whether a server may be where its spec says, and how it is then reached. */
@Injectable()
export class TargetResolver {
  constructor(
    private readonly egress: Egress,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  async authorize(caller: Actor, { url, command }: ServerSpec): Promise<void> {
    if (url !== undefined) {
      const objection = await this.egress.objectionTo(new URL(url));
      if (objection) throw Problem.at('url', 'egress.denied', objection);
      return;
    }
    if (command !== undefined && !caller.isOperator) {
      throw Problem.at(
        'command',
        'permission.denied',
        'A command runs code on the host, so only the operator may register one.',
      );
    }
    this.requireCommands(command === undefined ? 'template' : 'command');
  }

  requireCommands(field: string): void {
    if (!this.settings.commands)
      throw Problem.at(field, 'commands.disabled', 'SLUICE_COMMANDS is off in this installation.');
  }

  async resolve(
    tx: Transaction,
    address: ServerAddress,
    given: Readonly<Record<string, string>>,
    tls: TlsIdentity | undefined,
  ): Promise<Target> {
    if ('url' in address) {
      const headers = Object.fromEntries(
        Object.entries(given).map(([name, value]) => [name.toLowerCase(), value.trim()]),
      );
      return { kind: 'url', url: address.url, headers, ...(tls && { tls }) };
    }
    if ('command' in address) {
      address.folders?.forEach(({ path }, index) => checkFolderPaths(`folders.${index}.path`, [path]));
      return commandTarget({ ...address, env: given }, address);
    }

    // The lock makes a change to the template either wait for this server, or be seen by it.
    await tx.$executeRaw`SELECT FROM templates WHERE name = ${address.template} FOR SHARE`;
    const row = await tx.template.findUnique({ where: { name: address.template } });
    if (!row) throw Problem.at('template', 'reference.unknown', `There is no template "${address.template}".`);
    return fillTemplate(decryptTemplate(this.keyring, row), given);
  }
}
