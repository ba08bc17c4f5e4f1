import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { Endpoint, EndpointSpec, type Page, pageOf, PageQuery } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { ENDPOINTS } from './rule-kinds.ts';
import { RulesService } from './rules.service.ts';

@Controller('v1/tenants/:tenant/endpoints')
export class EndpointsController {
  constructor(private readonly rules: RulesService) {}

  @Get()
  @Requires('config:read', 'List endpoints')
  @Answers(pageOf(Endpoint))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<Endpoint>> {
    return this.rules.list(ENDPOINTS, caller, query);
  }

  @Get(':name')
  @Requires('config:read', 'Read an endpoint')
  @Answers(Endpoint)
  get(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Versioned<Endpoint>> {
    return this.rules.get(ENDPOINTS, caller, name);
  }

  @Put(':name')
  @Requires('access:write', 'Make or replace an endpoint')
  @AnswersPut(Endpoint)
  put(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: EndpointSpec }) spec: EndpointSpec,
  ): Promise<Versioned<Endpoint>> {
    return this.rules.put(ENDPOINTS, caller, name, spec);
  }

  @Delete(':name')
  @Requires('access:write', 'Delete an endpoint, and revoke the keys made for it')
  @AnswersDelete()
  remove(@Caller() caller: Actor, @PathParam('name') name: string): Promise<void> {
    return this.rules.remove(ENDPOINTS, caller, name);
  }
}
