import { Body, Controller, Get, HttpCode, Post } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import {
  InvitationAnswer,
  PasswordSignIn,
  ProviderAnswer,
  ProviderSignIn,
  ProviderVisit,
  SignedIn,
  SignInMethod,
} from '@sluice/contracts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers } from '../http/versioned.ts';
import { type ConsoleRequest, FromConsole } from './logins/console-request.ts';
import { LoginService } from './logins/login.service.ts';
import { InvitationsService } from './passwords/invitations.service.ts';
import { PasswordsService } from './passwords/passwords.service.ts';
import { SingleSignOn } from './provider/single-sign-on.ts';

@Controller('v1')
export class SignInController {
  constructor(
    private readonly logins: LoginService,
    private readonly singleSignOn: SingleSignOn,
    private readonly passwords: PasswordsService,
    private readonly invitations: InvitationsService,
  ) {}

  @Get('tenants/:tenant/sign-in')
  @Requires('nothing', "Say how a tenant's people sign in")
  @Answers(SignInMethod)
  method(@PathParam('tenant') tenant: string): Promise<SignInMethod> {
    return this.logins.methodOf(tenant);
  }

  @Post('tenants/:tenant/sign-in/provider')
  @Requires('nothing', 'Begin single sign-on')
  @Answers(ProviderVisit)
  begin(
    @PathParam('tenant') tenant: string,
    @Body({ schema: ProviderSignIn }) { next }: ProviderSignIn,
    @FromConsole() browser: ConsoleRequest,
  ): Promise<ProviderVisit> {
    return this.singleSignOn.begin(tenant, next, browser);
  }

  @Post('session/provider')
  @Requires('nothing', 'Finish single sign-on')
  @Answers(SignedIn)
  finish(
    @Body({ schema: ProviderAnswer }) { query }: ProviderAnswer,
    @FromConsole() browser: ConsoleRequest,
  ): Promise<SignedIn> {
    return this.singleSignOn.finish(query, browser);
  }

  @Post('tenants/:tenant/sign-in/password')
  @Requires('nothing', 'Sign a browser in by name and password')
  @HttpCode(204)
  @ApiNoContentResponse()
  byPassword(
    @PathParam('tenant') tenant: string,
    @Body({ schema: PasswordSignIn }) given: PasswordSignIn,
    @FromConsole() browser: ConsoleRequest,
  ): Promise<void> {
    return this.passwords.signIn(tenant, given, browser);
  }

  @Post('session/invitation')
  @Requires('nothing', 'Set a password by an invitation, and sign the browser in')
  @HttpCode(204)
  @ApiNoContentResponse()
  accept(
    @Body({ schema: InvitationAnswer }) answer: InvitationAnswer,
    @FromConsole() browser: ConsoleRequest,
  ): Promise<void> {
    return this.invitations.accept(answer, browser);
  }
}
