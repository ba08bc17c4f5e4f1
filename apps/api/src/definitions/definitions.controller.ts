import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import {
  ApprovedDefinitions,
  Definition,
  DefinitionDetail,
  DefinitionQuery,
  type Page,
  pageOf,
  ServerApproval,
} from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers } from '../http/versioned.ts';
import { DefinitionsService } from './definitions.service.ts';
import { ReviewsService } from './reviews.service.ts';

@Controller('v1/tenants/:tenant')
export class DefinitionsController {
  constructor(
    private readonly definitions: DefinitionsService,
    private readonly reviews: ReviewsService,
  ) {}

  @Get('definitions')
  @Requires('config:read', 'List the versions of tools, prompts, resources and instructions')
  @Answers(pageOf(Definition))
  list(@Caller() caller: Actor, @Query({ schema: DefinitionQuery }) query: DefinitionQuery): Promise<Page<Definition>> {
    return this.definitions.list(caller, query);
  }

  @Get('definitions/:id')
  @Requires('config:read', 'Read one version, as its server listed it')
  @Answers(DefinitionDetail)
  get(@Caller() caller: Actor, @Param('id') id: string): Promise<DefinitionDetail> {
    return this.definitions.get(caller, id);
  }

  @Post('definitions/:id/approve')
  @Requires('catalog:review', 'Let models see this version. For users only')
  @HttpCode(200)
  @Answers(Definition)
  approve(@Caller() caller: Actor, @Param('id') id: string): Promise<Definition> {
    return this.reviews.decide(caller, id, 'approved');
  }

  @Post('definitions/:id/reject')
  @Requires('catalog:review', 'Keep this version from models. For users only')
  @HttpCode(200)
  @Answers(Definition)
  reject(@Caller() caller: Actor, @Param('id') id: string): Promise<Definition> {
    return this.reviews.decide(caller, id, 'rejected');
  }

  @Post('servers/:name/approve')
  @Requires('catalog:review', "Approve many of a server's held definitions. For users only")
  @HttpCode(200)
  @Answers(ApprovedDefinitions)
  approveServer(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: ServerApproval }) approval: ServerApproval,
  ): Promise<ApprovedDefinitions> {
    return this.reviews.approveServer(caller, name, approval);
  }
}
