import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Database } from '@sluice/database';
import { OPERATOR_TENANT } from '@sluice/tenants';
import type { FastifyInstance } from 'fastify';

/** The probes, which every kind of process serves to anyone. */
@Injectable()
export class Health implements OnModuleInit, OnModuleDestroy {
  private serving = false;

  constructor(
    private readonly http: HttpAdapterHost,
    private readonly database: Database,
  ) {}

  onModuleInit(): void {
    const fastify = this.http.httpAdapter.getInstance<FastifyInstance>();
    fastify.get('/healthz', () => ({ status: 'ok' }));
    fastify.get('/readyz', async (_, reply) =>
      (await this.isReady()) ? { status: 'ok' } : reply.code(503).send({ status: 'unavailable' }),
    );
  }

  markReady(): void {
    this.serving = true;
  }

  /** Gives a load balancer time to notice, while requests are still served. */
  async withdraw(delayMs: number): Promise<void> {
    if (!this.serving) return;
    this.serving = false;
    await sleep(delayMs);
  }

  onModuleDestroy(): void {
    this.serving = false;
  }

  // Redis is not asked: without it requests are still served, and polls stand in for events.
  private async isReady(): Promise<boolean> {
    if (!this.serving) return false;
    return Boolean(await this.database.across.findTenant(OPERATOR_TENANT.name).catch(() => undefined));
  }
}
