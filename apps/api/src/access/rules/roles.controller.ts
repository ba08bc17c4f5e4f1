import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { type Page, pageOf, PageQuery, Role, RoleSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { ROLES } from './rule-kinds.ts';
import { RulesService } from './rules.service.ts';

@Controller('v1/tenants/:tenant/roles')
export class RolesController {
  constructor(private readonly rules: RulesService) {}

  @Get()
  @Requires('config:read', 'List roles')
  @Answers(pageOf(Role))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<Role>> {
    return this.rules.list(ROLES, caller, query);
  }

  @Get(':name')
  @Requires('config:read', 'Read a role')
  @Answers(Role)
  get(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Versioned<Role>> {
    return this.rules.get(ROLES, caller, name);
  }

  @Put(':name')
  @Requires('access:write', 'Make or replace a role')
  @AnswersPut(Role)
  put(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: RoleSpec }) spec: RoleSpec,
  ): Promise<Versioned<Role>> {
    return this.rules.put(ROLES, caller, name, spec);
  }

  @Delete(':name')
  @Requires('access:write', 'Delete a role, and take it from its holders')
  @AnswersDelete()
  remove(@Caller() caller: Actor, @PathParam('name') name: string): Promise<void> {
    return this.rules.remove(ROLES, caller, name);
  }
}
