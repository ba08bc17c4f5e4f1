import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { type Resources, RuntimeModule } from '@sluice/runtime';
import { print } from './files/print.ts';

/** In preview mode Nest makes no provider, so nothing is opened. */
export async function printOpenApi(): Promise<void> {
  const { ApiModule, describeApi } = await import('@sluice/api');
  const module = { module: ApiModule, imports: [RuntimeModule.with({} as Resources)] };
  const app = await NestFactory.create(module, new FastifyAdapter(), { preview: true, logger: ['error'] });
  await print(JSON.stringify(describeApi(app), undefined, 2));
}
