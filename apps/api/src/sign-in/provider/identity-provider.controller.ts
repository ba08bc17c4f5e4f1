import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { IdentityProvider, IdentityProviderSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { IdentityProviderService } from './identity-provider.service.ts';

@Controller('v1/tenants/:tenant/identity-provider')
export class IdentityProviderController {
  constructor(private readonly provider: IdentityProviderService) {}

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

  @Delete()
  @Requires('settings:write', 'Remove the identity provider, with the sessions and grants that came by it')
  @AnswersDelete()
  remove(@Caller() caller: Actor): Promise<void> {
    return this.provider.remove(caller);
  }
}
