import { Controller, Get, Query } from '@nestjs/common';
import { type Page, pageOf, Tool, ToolDetail, ToolName, ToolQuery } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers } from '../http/versioned.ts';
import { ToolsService } from './tools.service.ts';

@Controller('v1/tenants/:tenant/tools')
export class ToolsController {
  constructor(private readonly tools: ToolsService) {}

  @Get()
  @Requires('config:read', "List the tenant's tools, with their effect and token cost")
  @Answers(pageOf(Tool))
  list(@Caller() caller: Actor, @Query({ schema: ToolQuery }) query: ToolQuery): Promise<Page<Tool>> {
    return this.tools.list(caller, query);
  }

  @Get(':server/:tool')
  @Requires('config:read', 'Read a tool as models see it, with advice on its definition')
  @Answers(ToolDetail)
  get(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('tool', ToolName) tool: string,
  ): Promise<ToolDetail> {
    return this.tools.get(caller, { server, tool });
  }
}
