import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { Approval, ApprovalDecision, ApprovalDetail, ApprovalQuery, type Page, pageOf } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers } from '../http/versioned.ts';
import { ApprovalsService } from './approvals.service.ts';

@Controller('v1/tenants/:tenant/approvals')
export class ApprovalsController {
  constructor(private readonly approvals: ApprovalsService) {}

  @Get()
  @Requires('approvals:decide', 'List calls that need a decision, or had one, newest first')
  @Answers(pageOf(Approval))
  list(@Caller() caller: Actor, @Query({ schema: ApprovalQuery }) query: ApprovalQuery): Promise<Page<Approval>> {
    return this.approvals.list(caller, query);
  }

  @Get(':id')
  @Requires('approvals:decide', 'Read an approval, with the exact arguments')
  @Answers(ApprovalDetail)
  get(@Caller() caller: Actor, @Param('id') id: string): Promise<ApprovalDetail> {
    return this.approvals.get(caller, id);
  }

  @Post(':id/approve')
  @Requires('approvals:decide', 'Let the call run once, when its caller repeats it')
  @HttpCode(200)
  @Answers(Approval)
  approve(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: ApprovalDecision.default({}) }) decision: ApprovalDecision,
  ): Promise<Approval> {
    return this.approvals.decide(caller, id, 'approved', decision);
  }

  @Post(':id/reject')
  @Requires('approvals:decide', 'Refuse the call')
  @HttpCode(200)
  @Answers(Approval)
  reject(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: ApprovalDecision.default({}) }) decision: ApprovalDecision,
  ): Promise<Approval> {
    return this.approvals.decide(caller, id, 'rejected', decision);
  }
}
