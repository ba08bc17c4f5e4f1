import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { Attempts } from './attempts.ts';
import { AgentBearers } from './agent-bearers.ts';
import { Authenticator } from './authenticator.ts';
import { PermissionGuard } from './permission.guard.ts';
import { SessionStore } from './session-store.ts';
import { SessionsController } from './sessions.controller.ts';
import { SessionsService } from './sessions.service.ts';

@Module({
  controllers: [SessionsController],
  providers: [
    AgentBearers,
    Attempts,
    Authenticator,
    SessionStore,
    SessionsService,
    { provide: APP_GUARD, useClass: PermissionGuard },
  ],
  exports: [Attempts, Authenticator, SessionStore],
})
export class AuthModule {}
