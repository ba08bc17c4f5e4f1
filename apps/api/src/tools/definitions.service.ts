import { Injectable } from '@nestjs/common';
import { type Definition, type DefinitionDetail, type DefinitionQuery, type Page, Problem } from '@sluice/contracts';
import { Database, type DefinitionRow } from '@sluice/database';
import { asObject, parseJson } from '@sluice/protocol';
import type { Actor } from '../auth/actor.ts';
import { idAfter, toPage } from '../http/paging.ts';
import { requireId } from '../http/params.ts';

const WITH_SERVER = { server: { select: { name: true } } } as const;

function present(row: Omit<DefinitionRow, 'body'> & { server: { name: string } }): Definition {
  const { id, server, tool, hash, status, createdAt } = row;
  return {
    id,
    server: server.name,
    kind: row.kind as Definition['kind'],
    tool,
    hash,
    status: status as Definition['status'],
    createdAt: createdAt.toISOString(),
  };
}

@Injectable()
export class DefinitionsService {
  constructor(private readonly database: Database) {}

  async list({ tenant }: Actor, query: DefinitionQuery): Promise<Page<Definition>> {
    const { server, kind, tool, status, limit } = query;
    const rows = await this.database.readTenant(tenant.id, (tx) =>
      tx.definition.findMany({
        where: { tenantId: tenant.id, id: { gt: idAfter(query) }, kind, tool, status, server: { name: server } },
        omit: { body: true },
        include: WITH_SERVER,
        orderBy: { id: 'asc' },
        take: limit + 1,
      }),
    );
    return toPage(rows, query, (row) => row.id, present);
  }

  async get({ tenant }: Actor, id: string): Promise<DefinitionDetail> {
    const where = { tenantId: tenant.id, id: requireId('definition', id) };
    const row = await this.database.readTenant(tenant.id, (tx) =>
      tx.definition.findFirst({ where, include: WITH_SERVER }),
    );
    if (!row) throw Problem.notFound('definition', id);
    return { ...present(row), body: asObject(parseJson(row.body)) };
  }
}
