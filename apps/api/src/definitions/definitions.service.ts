import { Injectable } from '@nestjs/common';
import type { Definition, DefinitionDetail, DefinitionQuery, Page } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { asObject, parseJson } from '@sluice/protocol';
import type { Actor } from '../auth/actor.ts';
import { idAfter, toPage } from '../http/paging.ts';
import { presentDefinition, requireDefinition } from './definition-rows.ts';
import { usableBy } from './usable-by.ts';

@Injectable()
export class DefinitionsService {
  constructor(private readonly database: Database) {}

  async list({ tenant }: Actor, query: DefinitionQuery): Promise<Page<Definition>> {
    const { server, kind, tool, status, limit } = query;
    const rows = await this.database.readTenant(tenant.id, (tx) =>
      tx.definition.findMany({
        where: { tenantId: tenant.id, id: { gt: idAfter(query) }, kind, tool, status, server: { name: server } },
        omit: { body: true },
        include: { server: { select: { name: true } } },
        orderBy: { id: 'asc' },
        take: limit + 1,
      }),
    );
    return toPage(rows, query, (row) => row.id, presentDefinition);
  }

  get({ tenant }: Actor, id: string): Promise<DefinitionDetail> {
    return this.database.readTenant(tenant.id, async (tx) => {
      const row = await requireDefinition(tx, tenant.id, id);
      return { ...presentDefinition(row), body: asObject(parseJson(row.body)), usableBy: await usableBy(tx, row) };
    });
  }
}
