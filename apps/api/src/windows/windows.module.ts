import { Module } from '@nestjs/common';
import { WindowOpener } from './window-opener.ts';
import { WindowReader } from './window-reader.ts';
import { WindowsController } from './windows.controller.ts';
import { WindowsService } from './windows.service.ts';

@Module({ controllers: [WindowsController], providers: [WindowOpener, WindowReader, WindowsService] })
export class WindowsModule {}
