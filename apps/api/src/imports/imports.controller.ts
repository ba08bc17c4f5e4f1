import { Controller, Post, Query } from '@nestjs/common';
import { openEnvelope } from '@sluice/config-import';
import { ImportOptions, ImportReport } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { FileText, TakesFile } from '../http/takes-file.ts';
import { Answers } from '../http/versioned.ts';
import { ImportsService } from './imports.service.ts';

@Controller('v1/tenants/:tenant/imports')
export class ImportsController {
  constructor(private readonly imports: ImportsService) {}

  @Post()
  @Requires('servers:write', "Register the servers in a client's configuration file")
  @TakesFile("A client's configuration file, or {file, values} with the values of its placeholders.")
  @Answers(ImportReport)
  run(
    @Caller() caller: Actor,
    @FileText() body: string,
    @Query({ schema: ImportOptions }) options: ImportOptions,
  ): Promise<ImportReport> {
    return this.imports.run(caller, openEnvelope(body), options);
  }
}
