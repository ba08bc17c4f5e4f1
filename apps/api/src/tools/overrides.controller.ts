import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { Override, OverrideSpec, ToolName } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../http/versioned.ts';
import { OverridesService } from './overrides.service.ts';

@Controller('v1/tenants/:tenant/servers/:server/tools/:tool')
export class OverridesController {
  constructor(private readonly overrides: OverridesService) {}

  @Get()
  @Requires('config:read', "Read a tool's overrides")
  @Answers(Override)
  get(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('tool', ToolName) tool: string,
  ): Promise<Versioned<Override>> {
    return this.overrides.get(caller, { server, tool });
  }

  @Put()
  @Requires('servers:write', 'Turn a tool off, or override its description or effect')
  @AnswersPut(Override)
  put(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('tool', ToolName) tool: string,
    @Body({ schema: OverrideSpec }) spec: OverrideSpec,
  ): Promise<Versioned<Override>> {
    return this.overrides.put(caller, { server, tool }, spec);
  }

  @Delete()
  @Requires('servers:write', "Remove a tool's overrides")
  @AnswersDelete()
  remove(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('tool', ToolName) tool: string,
  ): Promise<void> {
    return this.overrides.remove(caller, { server, tool });
  }
}
