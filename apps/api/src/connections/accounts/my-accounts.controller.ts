import { Controller, Get, Param, Query } from '@nestjs/common';
import { ConnectableServer, Connection, type Page, pageOf, PageQuery } from '@sluice/contracts';
import { type Actor, Caller } from '../../auth/actor.ts';
import { Requires } from '../../auth/requires.decorator.ts';
import { Answers } from '../../http/versioned.ts';
import { MyAccountsService } from './my-accounts.service.ts';

@Controller('v1/tenants/:tenant/me')
export class MyAccountsController {
  constructor(private readonly accounts: MyAccountsService) {}

  @Get('connections')
  @Requires('member', 'List your own connections, on all servers')
  @Answers(pageOf(Connection))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<Connection>> {
    return this.accounts.connections(caller, query);
  }

  @Get('servers')
  @Requires('member', 'List the servers on which you may connect an account')
  @Answers(pageOf(ConnectableServer))
  servers(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<ConnectableServer>> {
    return this.accounts.servers(caller, query);
  }

  @Get('connect-links/:link')
  @Requires('member', 'Read which server a link from a chat is for. It opens only for the principal who caused it')
  @Answers(ConnectableServer)
  link(@Caller() caller: Actor, @Param('link') link: string): Promise<ConnectableServer> {
    return this.accounts.serverOfLink(caller, link);
  }
}
