import { Module } from '@nestjs/common';
import { EmbedderController } from './embedder.controller.ts';
import { EmbedderService } from './embedder.service.ts';
import { SettingsController } from './settings.controller.ts';
import { SettingsService } from './settings.service.ts';

@Module({
  controllers: [SettingsController, EmbedderController],
  providers: [SettingsService, EmbedderService],
  exports: [SettingsService, EmbedderService],
})
export class SettingsModule {}
