import { Controller, Get, Param, Query } from '@nestjs/common';
import { Definition, DefinitionDetail, DefinitionQuery, type Page, pageOf } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers } from '../http/stored.ts';
import { DefinitionsService } from './definitions.service.ts';

@Controller('v1/tenants/:tenant/definitions')
export class DefinitionsController {
  constructor(private readonly definitions: DefinitionsService) {}

  @Get()
  @Requires('config:read', 'List the versions of tools')
  @Answers(pageOf(Definition))
  list(@Caller() caller: Actor, @Query({ schema: DefinitionQuery }) query: DefinitionQuery): Promise<Page<Definition>> {
    return this.definitions.list(caller, query);
  }

  @Get(':id')
  @Requires('config:read', 'Read one version of a tool, as its server listed it')
  @Answers(DefinitionDetail)
  get(@Caller() caller: Actor, @Param('id') id: string): Promise<DefinitionDetail> {
    return this.definitions.get(caller, id);
  }
}
