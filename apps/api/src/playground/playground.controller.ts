import { Body, Controller, Post } from '@nestjs/common';
import { ListPreview, SearchPreview, SearchQuestion, Viewpoint } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers } from '../http/versioned.ts';
import { PlaygroundService } from './playground.service.ts';

@Controller('v1/tenants/:tenant/previews')
export class PlaygroundController {
  constructor(private readonly playground: PlaygroundService) {}

  @Post('list')
  @Requires('config:read', 'Show the list of tools that a principal would get')
  @Answers(ListPreview)
  list(@Caller() caller: Actor, @Body({ schema: Viewpoint }) viewpoint: Viewpoint): Promise<ListPreview> {
    return this.playground.list(caller, viewpoint);
  }

  @Post('search')
  @Requires('config:read', 'Search as a principal would, with the scores')
  @Answers(SearchPreview)
  search(@Caller() caller: Actor, @Body({ schema: SearchQuestion }) question: SearchQuestion): Promise<SearchPreview> {
    return this.playground.search(caller, question);
  }
}
