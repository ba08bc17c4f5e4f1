import { Body, Controller, Delete, Get, Post, Put, Query } from '@nestjs/common';
import {
  type Page,
  pageOf,
  PageQuery,
  RejectedQuery,
  RejectedRecord,
  Sink,
  SinkReplay,
  SinkSpec,
  SinkTest,
} from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../http/versioned.ts';
import { SinkControls } from './sink-controls.ts';
import { SinkTester } from './sink-tester.ts';
import { SinksService } from './sinks.service.ts';

@Controller('v1/tenants/:tenant/sinks')
export class SinksController {
  constructor(
    private readonly sinks: SinksService,
    private readonly controls: SinkControls,
    private readonly tester: SinkTester,
  ) {}

  @Get()
  @Requires('config:read', 'List sinks')
  @Answers(pageOf(Sink))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<Sink>> {
    return this.sinks.list(caller, query);
  }

  @Get(':name')
  @Requires('config:read', 'Read a sink and its status')
  @Answers(Sink)
  get(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Versioned<Sink>> {
    return this.sinks.get(caller, name);
  }

  @Put(':name')
  @Requires('sinks:write', 'Add a sink, or replace its settings. Needs audit:read too')
  @AnswersPut(Sink)
  put(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: SinkSpec }) spec: SinkSpec,
  ): Promise<Versioned<Sink>> {
    return this.sinks.put(caller, name, spec);
  }

  @Delete(':name')
  @Requires('sinks:write', 'Remove a sink')
  @AnswersDelete()
  remove(@Caller() caller: Actor, @PathParam('name') name: string): Promise<void> {
    return this.sinks.remove(caller, name);
  }

  @Post(':name/test')
  @Requires('sinks:write', 'Send a made-up record to a sink')
  @Answers(SinkTest)
  test(@Caller() caller: Actor, @PathParam('name') name: string): Promise<SinkTest> {
    return this.tester.test(caller, name);
  }

  @Post(':name/pause')
  @Requires('sinks:write', 'Pause a sink, which keeps its place')
  @Answers(Sink)
  pause(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Sink> {
    return this.controls.pause(caller, name);
  }

  @Post(':name/resume')
  @Requires('sinks:write', 'Have a paused, stopped or failing sink go on now')
  @Answers(Sink)
  resume(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Sink> {
    return this.controls.resume(caller, name);
  }

  @Post(':name/replay')
  @Requires('sinks:write', 'Move a sink to a sequence number. Needs audit:read too')
  @Answers(Sink)
  replay(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Body({ schema: SinkReplay }) replay: SinkReplay,
  ): Promise<Sink> {
    return this.controls.replay(caller, name, replay);
  }

  @Post(':name/rotate')
  @Requires('sinks:write', 'Give a webhook a new signing secret')
  @Answers(Sink)
  rotate(@Caller() caller: Actor, @PathParam('name') name: string): Promise<Sink> {
    return this.controls.rotate(caller, name);
  }

  @Get(':name/rejected')
  @Requires('audit:read', "List the records that a sink's receiver rejected")
  @Answers(pageOf(RejectedRecord))
  rejected(
    @Caller() caller: Actor,
    @PathParam('name') name: string,
    @Query({ schema: RejectedQuery }) query: RejectedQuery,
  ): Promise<Page<RejectedRecord>> {
    return this.sinks.rejected(caller, name, query);
  }
}
