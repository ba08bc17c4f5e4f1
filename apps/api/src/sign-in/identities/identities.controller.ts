import { Body, Controller, Delete, Get, HttpCode, Put } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import { Identity, IdentitySpec } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers } from '../../http/versioned.ts';
import { IdentitiesService } from './identities.service.ts';

@Controller('v1/tenants/:tenant/principals/:name/identity')
export class IdentitiesController {
  constructor(private readonly identities: IdentitiesService) {}

  @Get()
  @Requires('config:read', 'Read the issuer and subject that a principal is known by')
  @Answers(Identity)
  get(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Identity> {
    return this.identities.get(caller, name);
  }

  @Put()
  @Requires('access:write', 'Link a principal to an issuer and subject')
  @Answers(Identity)
  link(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: IdentitySpec }) spec: IdentitySpec,
  ): Promise<Identity> {
    return this.identities.link(caller, name, spec);
  }

  @Delete()
  @Requires('access:write', 'Unlink a principal, ending its sessions and their grants')
  @HttpCode(204)
  @ApiNoContentResponse()
  unlink(@Caller() caller: Actor, @PathParam('name') name: string): Promise<void> {
    return this.identities.unlink(caller, name);
  }
}
