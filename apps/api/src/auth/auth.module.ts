import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AgentAuthenticator } from './agent-authenticator.ts';
import { AttemptLimiter } from './attempt-limiter.ts';
import { Authenticator } from './authenticator.ts';
import { PermissionGuard } from './permission.guard.ts';
import { SessionStore } from './session-store.ts';
import { SessionsController } from './sessions.controller.ts';
import { SessionsService } from './sessions.service.ts';

@Module({
  controllers: [SessionsController],
  providers: [
    AgentAuthenticator,
    AttemptLimiter,
    Authenticator,
    SessionStore,
    SessionsService,
    { provide: APP_GUARD, useClass: PermissionGuard },
  ],
  exports: [AttemptLimiter, Authenticator, SessionStore],
})
export class AuthModule {}
