import { Module } from '@nestjs/common';
import { ServersModule } from '../servers/servers.module.ts';
import { ImportsController } from './imports.controller.ts';
import { ImportsService } from './imports.service.ts';

@Module({ imports: [ServersModule], controllers: [ImportsController], providers: [ImportsService] })
export class ImportsModule {}
