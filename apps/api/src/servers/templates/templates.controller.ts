import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { type Page, pageOf, PageQuery, Template, TemplateOffer, TemplateSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { TemplatesService } from './templates.service.ts';

@Controller('v1/templates')
export class TemplatesController {
  constructor(private readonly templates: TemplatesService) {}

  @Get()
  @Requires('operator', 'List templates')
  @Answers(pageOf(Template))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<Template>> {
    return this.templates.list(caller, query);
  }

  @Get(':name')
  @Requires('operator', 'Read a template')
  @Answers(Template)
  get(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Versioned<Template>> {
    return this.templates.get(caller, name);
  }

  @Put(':name')
  @Requires('operator', 'Make or replace a command that tenants may use')
  @AnswersPut(Template)
  put(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: TemplateSpec }) spec: TemplateSpec,
  ): Promise<Versioned<Template>> {
    return this.templates.put(caller, name, spec);
  }

  @Delete(':name')
  @Requires('operator', 'Delete a template that no server uses')
  @AnswersDelete()
  remove(@Caller() caller: Actor, @PathParam('name') name: string): Promise<void> {
    return this.templates.remove(caller, name);
  }
}

@Controller('v1/tenants/:tenant/templates')
export class TenantTemplatesController {
  constructor(private readonly templates: TemplatesService) {}

  @Get()
  @Requires('config:read', 'List the templates that the operator offers')
  @Answers(pageOf(TemplateOffer))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<TemplateOffer>> {
    return this.templates.listOffers(caller, query);
  }
}
