import { Controller, Delete, Get, HttpCode, Query } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import { OutsideMark, type Page, pageOf, PageQuery } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers } from '../http/versioned.ts';
import { OutsideMarksService } from './outside-marks.service.ts';

@Controller('v1/tenants/:tenant/outside-marks')
export class OutsideMarksController {
  constructor(private readonly marks: OutsideMarksService) {}

  @Get()
  @Requires('config:read', 'List the principals that have read outside content')
  @Answers(pageOf(OutsideMark))
  list(@Caller() caller: Actor, @Query({ schema: PageQuery }) query: PageQuery): Promise<Page<OutsideMark>> {
    return this.marks.list(caller, query);
  }

  @Delete(':name')
  @Requires('access:write', "Clear a principal's mark, which frees its writes")
  @HttpCode(204)
  @ApiNoContentResponse()
  clear(@Caller() caller: Actor, @PathParam('name') name: string): Promise<void> {
    return this.marks.clear(caller, name);
  }
}
