import { Module } from '@nestjs/common';
import { SinkControls } from './sink-controls.ts';
import { SinkTester } from './sink-tester.ts';
import { SinksController } from './sinks.controller.ts';
import { SinksService } from './sinks.service.ts';

@Module({
  controllers: [SinksController],
  providers: [SinksService, SinkControls, SinkTester],
  exports: [SinksService],
})
export class SinksModule {}
