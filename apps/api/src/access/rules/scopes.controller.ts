import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { type Page, pageOf, PageQuery, Scope, ScopeName, ScopeSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { SCOPES } from './rule-kinds.ts';
import { RulesService } from './rules.service.ts';

@Controller('v1/tenants/:tenant/scopes')
export class ScopesController {
  constructor(private readonly rules: RulesService) {}

  @Get()
  @Requires('config:read', 'List scopes')
  @Answers(pageOf(Scope))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<Scope>> {
    return this.rules.list(SCOPES, caller, query);
  }

  @Get(':name')
  @Requires('config:read', 'Read a scope')
  @Answers(Scope)
  get(@Caller() caller: Actor, @PathParam('name', ScopeName) name: string): Promise<Versioned<Scope>> {
    return this.rules.get(SCOPES, caller, name);
  }

  @Put(':name')
  @Requires('access:write', 'Make or replace a scope')
  @AnswersPut(Scope)
  put(
    @Caller() caller: Actor,
    @PathParam('name', ScopeName) name: string,
    @Body({ schema: ScopeSpec }) spec: ScopeSpec,
  ): Promise<Versioned<Scope>> {
    return this.rules.put(SCOPES, caller, name, spec);
  }

  @Delete(':name')
  @Requires('access:write', 'Delete a scope, and take it from the keys that have it')
  @AnswersDelete()
  remove(@Caller() caller: Actor, @PathParam('name', ScopeName) name: string): Promise<void> {
    return this.rules.remove(SCOPES, caller, name);
  }
}
