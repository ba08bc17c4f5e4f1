import { Module } from '@nestjs/common';
import { DefinitionsController } from './definitions.controller.ts';
import { DefinitionsService } from './definitions.service.ts';
import { OverridesController } from './overrides.controller.ts';
import { OverridesService } from './overrides.service.ts';
import { ToolsController } from './tools.controller.ts';
import { ToolsService } from './tools.service.ts';

@Module({
  controllers: [ToolsController, OverridesController, DefinitionsController],
  providers: [ToolsService, OverridesService, DefinitionsService],
})
export class ToolsModule {}
