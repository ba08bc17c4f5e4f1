import { Body, Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { ClaimReport, TokenTest, TrustedIssuer, TrustedIssuerSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../http/versioned.ts';
import { TokenTester } from './token-tester.ts';
import { TrustedIssuerService } from './trusted-issuer.service.ts';

@Controller('v1/tenants/:tenant/trusted-issuer')
export class TrustedIssuerController {
  constructor(
    private readonly issuer: TrustedIssuerService,
    private readonly tester: TokenTester,
  ) {}

  @Get()
  @Requires('config:read', 'Read the issuer whose tokens the MCP URL accepts')
  @Answers(TrustedIssuer)
  get(@Caller() caller: Actor): Promise<Versioned<TrustedIssuer>> {
    return this.issuer.get(caller);
  }

  @Put()
  @Requires('access:write', "Accept an issuer's tokens at the MCP URL")
  @AnswersPut(TrustedIssuer)
  put(
    @Caller() caller: Actor,
    @Body({ schema: TrustedIssuerSpec }) spec: TrustedIssuerSpec,
  ): Promise<Versioned<TrustedIssuer>> {
    return this.issuer.put(caller, spec);
  }

  @Post('test')
  @Requires('access:write', 'See what a token would be given under an issuer that is not saved')
  @Answers(ClaimReport)
  test(@Caller() caller: Actor, @Body({ schema: TokenTest }) test: TokenTest): Promise<ClaimReport> {
    return this.tester.test(caller, test);
  }

  @Delete()
  @Requires('access:write', "Stop accepting the issuer's tokens")
  @AnswersDelete()
  remove(@Caller() caller: Actor): Promise<void> {
    return this.issuer.remove(caller);
  }
}
