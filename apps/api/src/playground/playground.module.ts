import { Module } from '@nestjs/common';
import { ViewsModule } from '@sluice/tool-lists';
import { AccessModule } from '../access/access.module.ts';
import { PlaygroundController } from './playground.controller.ts';
import { PlaygroundService } from './playground.service.ts';

@Module({ imports: [AccessModule, ViewsModule], controllers: [PlaygroundController], providers: [PlaygroundService] })
export class PlaygroundModule {}
