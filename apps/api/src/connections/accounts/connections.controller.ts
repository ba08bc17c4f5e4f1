import { Body, Controller, Delete, Get, Put, Query } from '@nestjs/common';
import { Connection, ConnectionQuery, ConnectionSpec, OwnerQuery, type Page, pageOf } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { PathParam } from '../../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../../http/versioned.ts';
import { ConnectionsService } from './connections.service.ts';

/** Any member may keep connections of their own. For the rest, the service asks for `config:read` or `servers:write`. */
@Controller('v1/tenants/:tenant/servers/:server/connections')
export class ConnectionsController {
  constructor(private readonly connections: ConnectionsService) {}

  @Get()
  @Requires('member', "List a server's connections: your own, or with config:read anyone's")
  @Answers(pageOf(Connection))
  list(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @Query({ schema: ConnectionQuery }) query: ConnectionQuery,
  ): Promise<Page<Connection>> {
    return this.connections.list(caller, server, query);
  }

  @Get(':name')
  @Requires('member', "Read a connection: your own, or with config:read anyone's")
  @Answers(Connection)
  get(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name') name: string,
    @Query({ schema: OwnerQuery }) { owner }: OwnerQuery,
  ): Promise<Versioned<Connection>> {
    return this.connections.get(caller, { server, name, owner });
  }

  @Put(':name')
  @Requires('member', "Make or replace a connection: your own, or with servers:write a shared one or anyone's")
  @AnswersPut(Connection)
  put(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name') name: string,
    @Query({ schema: OwnerQuery }) { owner }: OwnerQuery,
    @Body({ schema: ConnectionSpec }) spec: ConnectionSpec,
  ): Promise<Versioned<Connection>> {
    return this.connections.put(caller, { server, name, owner }, spec);
  }

  @Delete(':name')
  @Requires('member', "Delete a connection: your own, or with servers:write anyone's")
  @AnswersDelete()
  remove(
    @Caller() caller: Actor,
    @PathParam('server') server: string,
    @PathParam('name') name: string,
    @Query({ schema: OwnerQuery }) { owner }: OwnerQuery,
  ): Promise<void> {
    return this.connections.remove(caller, { server, name, owner });
  }
}
