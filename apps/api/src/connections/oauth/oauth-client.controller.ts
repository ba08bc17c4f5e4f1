import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { OAuthClientSpec, ServerOAuthClient } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { OAuthClientService } from './oauth-client.service.ts';

@Controller('v1/tenants/:tenant/servers/:server/oauth-client')
export class OAuthClientController {
  constructor(private readonly clients: OAuthClientService) {}

  @Get()
  @Requires('config:read', "Read the app that Sluice is to a server's authorization server")
  @Answers(ServerOAuthClient)
  get(@Caller() caller: Actor, @PathParam('server') server: string): Promise<Versioned<ServerOAuthClient>> {
    return this.clients.get(caller, server);
  }

  @Put()
  @Requires('servers:write', "Set an app that was registered by hand, for a server's connections to sign in with")
  @AnswersPut(ServerOAuthClient)
  put(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @Body({ schema: OAuthClientSpec }) spec: OAuthClientSpec,
  ): Promise<Versioned<ServerOAuthClient>> {
    return this.clients.put(caller, server, spec);
  }

  @Delete()
  @Requires('servers:write', "Forget a server's app")
  @AnswersDelete()
  remove(@Caller() caller: Actor, @PathParam('server') server: string): Promise<void> {
    return this.clients.remove(caller, server);
  }
}
