import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { AuthorizationAnswer, ClientMetadataDocument, Connection, OwnerQuery, Redirect } from '@sluice/contracts';
import { Settings } from '@sluice/installation';
import { CLIENT_METADATA_PATH, clientMetadataDocument } from '@sluice/mcp-client';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers } from '../../http/versioned.ts';
import { AuthorizationsService } from './authorizations.service.ts';

@Controller()
export class AuthorizationsController {
  constructor(
    private readonly authorizations: AuthorizationsService,
    private readonly settings: Settings,
  ) {}

  @Post('v1/tenants/:tenant/servers/:server/connections/:name/authorize')
  @Requires('member', 'Begin to sign in to a connection: your own, or with servers:write a shared one')
  @Answers(Redirect)
  begin(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name') name: string,
    @Query({ schema: OwnerQuery }) { owner }: OwnerQuery,
  ): Promise<{ url: string }> {
    return this.authorizations.begin(caller, { server, name, owner });
  }

  @Post('v1/tenants/:tenant/authorizations')
  @Requires('member', 'Finish a sign-in to a connection that you began')
  @Answers(Connection)
  finish(
    @Caller() caller: Actor,
    @Body({ schema: AuthorizationAnswer }) { query }: AuthorizationAnswer,
  ): Promise<Connection> {
    return this.authorizations.finish(caller, new URLSearchParams(query));
  }

  @Get(CLIENT_METADATA_PATH)
  @Requires('nothing', "Read Sluice's client ID metadata document, as authorization servers do")
  @Answers(ClientMetadataDocument)
  document(): ClientMetadataDocument {
    return clientMetadataDocument(this.settings.publicUrl);
  }
}
