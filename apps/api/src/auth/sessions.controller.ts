import { Body, Controller, Delete, Get, HttpCode, Post, Req, Res } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import { Pass, Session, SessionState, SignIn, SignInLink } from '@sluice/contracts';
import type { FastifyReply } from 'fastify';
import { Answers } from '../http/versioned.ts';
import { type Actor, type AuthenticatedRequest, Caller } from './actor.ts';
import { Requires } from './requires.decorator.ts';
import { SessionsService } from './sessions.service.ts';

@Controller('v1')
export class SessionsController {
  constructor(private readonly sessions: SessionsService) {}

  @Get('session')
  @Requires('nothing', 'Say who is signed in, if anyone')
  @Answers(SessionState)
  get(@Req() request: AuthenticatedRequest): Promise<SessionState> {
    return this.sessions.state(request);
  }

  @Post('session')
  @Requires('nothing', 'Sign a browser in to the console')
  @Answers(Session)
  signIn(
    @Body({ schema: SignIn }) { secret }: SignIn,
    @Req() request: AuthenticatedRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Session> {
    return this.sessions.signIn(secret, request, reply);
  }

  @Delete('session')
  @Requires('nothing', 'Sign a browser out')
  @HttpCode(204)
  @ApiNoContentResponse()
  signOut(@Req() request: AuthenticatedRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    return this.sessions.signOut(request, reply);
  }

  @Post('sign-in-links')
  @Requires('operator', 'Make a link that signs one browser in as the operator')
  @Answers(SignInLink)
  link(@Caller() caller: Actor): Promise<SignInLink> {
    return this.sessions.link(caller);
  }

  @Post('tenants/:tenant/passes')
  @Requires('member', 'Make a bearer value that stands for the caller at the MCP endpoint for a minute')
  @Answers(Pass)
  pass(@Caller() caller: Actor): Promise<Pass> {
    return this.sessions.pass(caller);
  }
}
