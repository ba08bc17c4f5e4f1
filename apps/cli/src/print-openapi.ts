import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';

import { type Resources, RuntimeModule } from '@sluice/runtime';

/** In preview mode Nest makes no provider, so nothing is opened. */
export async function printOpenApi(): Promise<void> {
  const { ApiModule, describeApi } = await import('@sluice/api');
  const module = { module: ApiModule, imports: [RuntimeModule.with({} as Resources)] };
  const app = await NestFactory.create(module, new FastifyAdapter(), { preview: true, logger: ['error'] });
  const json = JSON.stringify(describeApi(app), undefined, 2);
  await new Promise((resolve) => process.stdout.write(`${json}\n`, resolve));
}
