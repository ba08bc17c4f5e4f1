import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { Embedder, EmbedderSpec } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers, AnswersDelete, AnswersPut, type Versioned } from '../http/versioned.ts';
import { EmbedderService } from './embedder.service.ts';

@Controller('v1/tenants/:tenant/embeddings')
export class EmbedderController {
  constructor(private readonly embedder: EmbedderService) {}

  @Get()
  @Requires('config:read', 'Read the embeddings service, and how far the worker has come')
  @Answers(Embedder)
  get(@Caller() caller: Actor): Promise<Versioned<Embedder>> {
    return this.embedder.get(caller);
  }

  @Put()
  @Requires('settings:write', 'Give the embeddings service that the hybrid ranker uses')
  @AnswersPut(Embedder)
  put(@Caller() caller: Actor, @Body({ schema: EmbedderSpec }) spec: EmbedderSpec): Promise<Versioned<Embedder>> {
    return this.embedder.put(caller, spec);
  }

  @Delete()
  @Requires('settings:write', 'Remove the embeddings service, with its vectors')
  @AnswersDelete()
  remove(@Caller() caller: Actor): Promise<void> {
    return this.embedder.remove(caller);
  }
}
