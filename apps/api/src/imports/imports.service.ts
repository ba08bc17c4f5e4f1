import { Injectable } from '@nestjs/common';
import { type Candidate, complete, readClientConfig } from '@sluice/config-import';
import {
  type ImportEnvelope,
  type ImportOptions,
  type ImportReport,
  Problem,
  type ServerAddress,
  ServerOptions,
} from '@sluice/contracts';
import { type ChangeScope, TenantWriter } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { findServer } from '../servers/server-rows.ts';
import { ServersService } from '../servers/servers.service.ts';
import { maskAddress } from '../servers/targets/server-address.ts';
import { TargetResolver } from '../servers/targets/target-resolver.ts';
import { type Outcome, toReport } from './report.ts';

const VALUE_IN_ADDRESS = 'A value in its URL or arguments does not look like a secret, so it can be read back.';

@Injectable()
export class ImportsService {
  constructor(
    private readonly writer: TenantWriter,
    private readonly servers: ServersService,
    private readonly targets: TargetResolver,
  ) {}

  /** Imports all that can be taken in one commit. A dry run does the same work, and rolls it back. */
  run(caller: Actor, { file, values }: ImportEnvelope, { dryRun }: ImportOptions): Promise<ImportReport> {
    const { candidates, skipped } = readClientConfig(file);
    const work = async (scope: ChangeScope): Promise<ImportReport> => {
      const outcomes = new Map<Candidate, Outcome>();
      for (const candidate of candidates) {
        outcomes.set(candidate, await this.take({ ...caller, within: scope }, candidate, values).catch(asRefusal));
      }
      return toReport(outcomes, skipped, dryRun);
    };
    const { id } = caller.tenant;
    return dryRun ? this.writer.dryRun(id, caller, work) : this.writer.change(id, caller, work);
  }

  private async take(
    caller: Actor & { within: ChangeScope },
    candidate: Candidate,
    values: ImportEnvelope['values'],
  ): Promise<Outcome> {
    const { name, launch } = candidate;
    const completion = complete(candidate, values);
    const current = await findServer(caller.within.tx, caller.tenant.id, name);
    if (current && completion.address) {
      // The addresses are compared masked, or the answer would confirm a guessed secret.
      return isSameJson(placeOf(current.address as ServerAddress), placeOf(maskAddress(completion.address)))
        ? { status: 'unchanged' }
        : { status: 'conflict', reason: 'A server of this name has another address. Rename or delete one of them.' };
    }
    if ('fault' in completion) return { status: 'invalid', reason: completion.fault };
    if ('missing' in completion) {
      // Nobody is asked for the secrets of a command that they may not register.
      if ('command' in launch)
        await this.targets.authorize(caller, { ...ServerOptions.parse({}), command: launch.command });
      const { missing } = completion;
      return { status: 'incomplete', reason: `It needs a value for ${missing.join(', ')}.`, missing };
    }
    await this.servers.put({ ...caller, conditions: new Preconditions(undefined, '*') }, name, completion.spec);
    const shown = JSON.stringify(maskAddress(completion.address!));
    const showsValue =
      completion.valueInAddress && Object.values(values).some((value) => value && shown.includes(value));
    return { status: 'new', warnings: showsValue ? [VALUE_IN_ADDRESS] : [] };
  }
}

/** A client's file says nothing of how a command is confined. */
function placeOf(address: ServerAddress): unknown {
  return 'command' in address ? [address.command, address.args] : address;
}

/** A new server is refused before any of it is written, so the rest of the change can go on. */
function asRefusal(error: unknown): Outcome {
  if (!(error instanceof Problem)) throw error;
  return { status: 'refused', reason: `${error.errors[0]?.message ?? error.message} (${error.code})` };
}
