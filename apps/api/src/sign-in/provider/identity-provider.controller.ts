import { Body, Controller, Delete, Get, Post, Put } from '@nestjs/common';
import {
  ClaimReport,
  IdentityProvider,
  IdentityProviderSpec,
  ProviderTest,
  ProviderTestAnswer,
} from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { IdentityProviderService } from './identity-provider.service.ts';
import { ProviderTester } from './provider-tester.ts';

@Controller('v1/tenants/:tenant/identity-provider')
export class IdentityProviderController {
  constructor(
    private readonly provider: IdentityProviderService,
    private readonly tester: ProviderTester,
  ) {}

  @Get()
  @Requires('config:read', 'Read the identity provider')
  @Answers(IdentityProvider)
  get(@Caller() caller: Actor): Promise<Versioned<IdentityProvider>> {
    return this.provider.get(caller);
  }

  @Put()
  @Requires('settings:write', 'Give the OpenID provider that people sign in with')
  @AnswersPut(IdentityProvider)
  put(
    @Caller() caller: Actor,
    @Body({ schema: IdentityProviderSpec }) spec: IdentityProviderSpec,
  ): Promise<Versioned<IdentityProvider>> {
    return this.provider.put(caller, spec);
  }

  @Post('test')
  @Requires('settings:write', 'Begin a test sign-in with a provider that is not saved')
  @Answers(ProviderTest)
  beginTest(
    @Caller() caller: Actor,
    @Body({ schema: IdentityProviderSpec }) spec: IdentityProviderSpec,
  ): Promise<ProviderTest> {
    return this.tester.begin(caller, spec);
  }

  @Post('test/result')
  @Requires('settings:write', 'Finish a test sign-in, and see its claims and the roles that they give')
  @Answers(ClaimReport)
  finishTest(
    @Caller() caller: Actor,
    @Body({ schema: ProviderTestAnswer }) answer: ProviderTestAnswer,
  ): Promise<ClaimReport> {
    return this.tester.finish(caller, answer);
  }

  @Delete()
  @Requires('settings:write', 'Remove the identity provider, with the sessions and grants that came by it')
  @AnswersDelete()
  remove(@Caller() caller: Actor): Promise<void> {
    return this.provider.remove(caller);
  }
}
