import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse } from '@nestjs/swagger';
import {
  Admissions,
  Candidates,
  Closing,
  Compaction,
  type Page,
  pageOf,
  PageQuery,
  Window,
  WindowEndings,
  WindowEvent,
  WindowKey,
  WindowKeySpec,
  WindowQuery,
  WindowSpec,
  WindowSummary,
} from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { TakesAgentBearers } from '../auth/agent-authenticator.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers } from '../http/versioned.ts';
import { WindowOpener } from './window-opener.ts';
import { WindowReader } from './window-reader.ts';
import { WindowsService } from './windows.service.ts';

@Controller('v1/tenants/:tenant/windows')
@TakesAgentBearers()
export class WindowsController {
  constructor(
    private readonly reader: WindowReader,
    private readonly opener: WindowOpener,
    private readonly windows: WindowsService,
  ) {}

  @Post()
  @Requires('member', 'Open a window')
  @ApiCreatedResponse({ standardSchema: Window })
  open(@Caller() caller: Actor, @Body({ schema: WindowSpec }) spec: WindowSpec): Promise<Window> {
    return this.opener.open(caller, spec);
  }

  @Get()
  @Requires('member', "List your windows, or with windows:manage everyone's, newest first")
  @Answers(pageOf(WindowSummary))
  list(@Caller() caller: Actor, @Query({ schema: WindowQuery }) query: WindowQuery): Promise<Page<WindowSummary>> {
    return this.reader.list(caller, query);
  }

  @Get('endings')
  @Requires('member', 'Count windows by their owner and by what froze them')
  @Answers(WindowEndings)
  endings(@Caller() caller: Actor): Promise<WindowEndings> {
    return this.reader.endings(caller);
  }

  @Get(':id')
  @Requires('member', 'Read a window')
  @Answers(Window)
  get(@Caller() caller: Actor, @Param('id') id: string): Promise<Window> {
    return this.reader.get(caller, id);
  }

  @Get(':id/events')
  @Requires('member', "Read a window's timeline, oldest first")
  @Answers(pageOf(WindowEvent))
  events(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Query({ schema: PageQuery }) query: PageQuery,
  ): Promise<Page<WindowEvent>> {
    return this.reader.events(caller, id, query);
  }

  @Post(':id/admissions')
  @Requires('member', 'Admit documents, up to the first that is refused')
  @Answers(Admissions)
  admit(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: Candidates }) candidates: Candidates,
  ): Promise<Admissions> {
    return this.windows.admit(caller, id, candidates);
  }

  @Post(':id/begin-generation')
  @Requires('member', 'Say that the model begins to answer, which seals a request window')
  @Answers(Window)
  beginGeneration(@Caller() caller: Actor, @Param('id') id: string): Promise<Window> {
    return this.windows.beginGeneration(caller, id);
  }

  @Post(':id/compactions')
  @Requires('member', 'Record a compaction, which frees what it evicted')
  @Answers(Window)
  compact(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: Compaction }) compaction: Compaction,
  ): Promise<Window> {
    return this.windows.compact(caller, id, compaction);
  }

  @Post(':id/close')
  @Requires('member', 'Close a window and those below it')
  @Answers(Window)
  close(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: Closing.default({}) }) closing: Closing,
  ): Promise<Window> {
    return this.windows.close(caller, id, closing);
  }

  @Post(':id/keys')
  @Requires('member', 'Make a short-lived key of yours that is bound to the window')
  @ApiCreatedResponse({ standardSchema: WindowKey })
  makeKey(
    @Caller() caller: Actor,
    @Param('id') id: string,
    @Body({ schema: WindowKeySpec.default({}) }) spec: WindowKeySpec,
  ): Promise<WindowKey> {
    return this.opener.makeKey(caller, id, spec);
  }
}
