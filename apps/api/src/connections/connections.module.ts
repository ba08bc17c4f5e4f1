import { Module } from '@nestjs/common';
import { TargetResolver } from '../servers/target-resolver.ts';
import { ConnectionsController } from './connections.controller.ts';
import { ConnectionsService } from './connections.service.ts';
import { MyAccountsController } from './my-accounts.controller.ts';
import { MyAccountsService } from './my-accounts.service.ts';

@Module({
  controllers: [ConnectionsController, MyAccountsController],
  providers: [ConnectionsService, MyAccountsService, TargetResolver],
})
export class ConnectionsModule {}
