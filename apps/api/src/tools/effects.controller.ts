import { Body, Controller, Post } from '@nestjs/common';
import { ConfirmedEffects, EffectConfirmation } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers } from '../http/versioned.ts';
import { EffectsService } from './effects.service.ts';

@Controller('v1/tenants/:tenant/servers/:server')
export class EffectsController {
  constructor(private readonly effects: EffectsService) {}

  @Post('confirm-effects')
  @Requires('servers:write', 'Confirm the effects that names suggest, for the tools that have no hints')
  @Answers(ConfirmedEffects)
  confirm(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @Body({ schema: EffectConfirmation.default({}) }) confirmation: EffectConfirmation,
  ): Promise<ConfirmedEffects> {
    return this.effects.confirm(caller, server, confirmation);
  }
}
