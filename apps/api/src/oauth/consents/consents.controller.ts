import { Body, Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { Consent, ConsentAnswer, Redirect } from '@sluice/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { Answers } from '../../http/versioned.ts';
import { ConsentsService } from './consents.service.ts';

@Controller('v1/tenants/:tenant/consents/:id')
export class ConsentsController {
  constructor(private readonly consents: ConsentsService) {}

  @Get()
  @Requires('member', 'Read what an OAuth client asks for, in the browser that it sent')
  @Answers(Consent)
  get(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Consent> {
    return this.consents.describe(caller, { id, request, reply });
  }

  @Post()
  @Requires('member', 'Grant an OAuth client some scopes, or decline')
  @Answers(Redirect)
  answer(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: ConsentAnswer }) answer: ConsentAnswer,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Redirect> {
    return this.consents.answer(caller, { id, request, reply }, answer);
  }
}
