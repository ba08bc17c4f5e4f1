import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { AuditPayload, ErasedPayloads, PayloadErasure } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { requireId } from '../http/params.ts';
import { Answers, AnswersDelete } from '../http/versioned.ts';
import { PayloadsService } from './payloads.service.ts';

@Controller('v1/tenants/:tenant/audit/payloads')
export class PayloadsController {
  constructor(private readonly payloads: PayloadsService) {}

  @Get(':id')
  @Requires('audit:payloads', "Read a record's arguments and result, which is itself recorded")
  @Answers(AuditPayload)
  get(@Caller() caller: Actor, @Param('id') id: string): Promise<AuditPayload> {
    return this.payloads.read(caller, requireId('payload', id));
  }

  @Delete(':id')
  @Requires('audit:payloads', "Erase a record's arguments and result")
  @AnswersDelete()
  remove(@Caller() caller: Actor, @Param('id') id: string): Promise<void> {
    return this.payloads.eraseOne(caller, requireId('payload', id));
  }

  @Post('erase')
  @Requires('audit:payloads', "Erase an actor's payloads, or those from before a time")
  @Answers(ErasedPayloads)
  erase(@Caller() caller: Actor, @Body({ schema: PayloadErasure }) erasure: PayloadErasure): Promise<ErasedPayloads> {
    return this.payloads.erase(caller, erasure);
  }
}
