import { Module } from '@nestjs/common';
import { ApprovalsController } from './approvals.controller.ts';
import { ApprovalsService } from './approvals.service.ts';
import { OutsideMarksController } from './outside-marks.controller.ts';
import { OutsideMarksService } from './outside-marks.service.ts';

@Module({
  controllers: [ApprovalsController, OutsideMarksController],
  providers: [ApprovalsService, OutsideMarksService],
})
export class ApprovalsModule {}
