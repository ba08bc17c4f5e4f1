import { Injectable } from '@nestjs/common';
import {
  IsolationSpec,
  type Page,
  type PageQuery,
  Problem,
  type Template,
  type TemplateOffer,
  type TemplateSpec,
} from '@sluice/contracts';
import { Database, type TemplateRow } from '@sluice/database';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { keyAfter, nameOf, toPage } from '../../http/paging.ts';
import type { Preconditions } from '../../http/preconditions.ts';
import { isSameJson } from '../../http/same-json.ts';
import { Versioned } from '../../http/versioned.ts';
import { checkTemplate } from '../targets/fill-template.ts';
import { wholeArguments } from '../targets/server-address.ts';
import { TargetResolver } from '../targets/target-resolver.ts';
import { decryptTemplate, encryptTemplate, presentTemplate } from '../targets/template-rows.ts';
import { refillServers } from './refill-servers.ts';

@Injectable()
export class TemplatesService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly targets: TargetResolver,
  ) {}

  async list({ tenant }: Actor, query: PageQuery): Promise<Page<Template>> {
    const rows = await this.database.withTenant(tenant.id, (tx) =>
      tx.template.findMany({
        where: { name: { gt: keyAfter(query) } },
        orderBy: { name: 'asc' },
        take: query.limit + 1,
      }),
    );
    return toPage(rows, query, nameOf, (row) => this.present(row));
  }

  /** What a tenant needs in order to choose one. The command is the operator's business. */
  async listOffers(caller: Actor, query: PageQuery): Promise<Page<TemplateOffer>> {
    const { items, nextCursor } = await this.list(caller, query);
    return { items: items.map(({ name, description, inputs }) => ({ name, description, inputs })), nextCursor };
  }

  async get({ tenant }: Actor, name: string): Promise<Versioned<Template>> {
    const row = await this.database.withTenant(tenant.id, (tx) => tx.template.findUnique({ where: { name } }));
    if (!row) throw Problem.notFound('template', name);
    return new Versioned(this.present(row), row.revision);
  }

  put(caller: Actor, name: string, spec: TemplateSpec, conditions: Preconditions): Promise<Versioned<Template>> {
    this.targets.requireCommands('command');
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { tx, version: revision } = scope;
      const current = await tx.template.findUnique({ where: { name } });
      conditions.check(current);
      const before = current && decryptTemplate(this.keyring, current);
      const args = wholeArguments(spec.args, before?.command === spec.command ? before.args : undefined);
      const commandChanged = !isSameJson([before?.command, before?.args], [spec.command, args]);
      const template = { name, ...spec, args, env: spec.env ?? (before && !commandChanged ? before.env : {}) };
      checkTemplate(template);
      if (current && isSameJson(before, template)) return new Versioned(this.present(current), current.revision);

      const data = { ...encryptTemplate(this.keyring, template), revision };
      await tx.template.upsert({ where: { name }, create: { name, ...data }, update: data });
      for (const { id } of await this.database.across.tenantsUsingTemplate(name)) {
        await scope.alsoIn(id, (tenant) => refillServers(tenant, this.keyring, { template, commandChanged }));
      }
      const detail = {
        command: spec.command,
        inputs: Object.keys(spec.inputs),
        ...IsolationSpec.parse(spec),
        secretNames: Object.keys(template.env),
      };
      scope.record(`admin.template.${current ? 'update' : 'create'}`, { target: `templates/${name}`, detail });
      return new Versioned(presentTemplate(template), revision, !current);
    });
  }

  remove(caller: Actor, name: string, conditions: Preconditions): Promise<void> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      // Waits for a server that is just being made from it, which then counts as a user.
      await scope.tx.$executeRaw`SELECT FROM templates WHERE name = ${name} FOR UPDATE`;
      const current = await scope.tx.template.findUnique({ where: { name } });
      if (!current) throw Problem.notFound('template', name);
      conditions.check(current);
      const users = await this.database.across.tenantsUsingTemplate(name);
      if (users.length > 0)
        throw new Problem('template.in_use', `Servers of ${users.length} tenant(s) use this template.`);
      await scope.tx.template.delete({ where: { name } });
      scope.record('admin.template.delete', { target: `templates/${name}` });
    });
  }

  private present(row: TemplateRow): Template {
    return presentTemplate(decryptTemplate(this.keyring, row));
  }
}
