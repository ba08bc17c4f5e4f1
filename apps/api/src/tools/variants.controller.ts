import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { type Page, pageOf, PageQuery, Variant, VariantName, VariantQuery, VariantSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../http/versioned.ts';
import { VariantsService } from './variants.service.ts';

@Controller('v1/tenants/:tenant')
export class VariantsController {
  constructor(private readonly variants: VariantsService) {}

  @Get('variants')
  @Requires('config:read', 'List the variants of every server, or those that have stopped')
  @Answers(pageOf(Variant))
  listAll(@Caller() caller: Actor, @Query({ schema: VariantQuery }) query: VariantQuery): Promise<Page<Variant>> {
    return this.variants.listAll(caller, query);
  }

  @Get('servers/:server/variants')
  @Requires('config:read', "List a server's variants")
  @Answers(pageOf(Variant))
  list(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @Query({ schema: PageQuery }) query: PageQuery,
  ): Promise<Page<Variant>> {
    return this.variants.list(caller, server, query);
  }

  @Get('servers/:server/variants/:name')
  @Requires('config:read', 'Read a variant')
  @Answers(Variant)
  get(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name', VariantName) name: string,
  ): Promise<Versioned<Variant>> {
    return this.variants.get(caller, { server, name });
  }

  @Put('servers/:server/variants/:name')
  @Requires('servers:write', 'Make a tool of another, with some of its arguments frozen')
  @AnswersPut(Variant)
  put(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name', VariantName) name: string,
    @Body({ schema: VariantSpec }) spec: VariantSpec,
  ): Promise<Versioned<Variant>> {
    return this.variants.put(caller, { server, name }, spec);
  }

  @Delete('servers/:server/variants/:name')
  @Requires('servers:write', 'Delete a variant')
  @AnswersDelete()
  remove(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name', VariantName) name: string,
  ): Promise<void> {
    return this.variants.remove(caller, { server, name });
  }
}
