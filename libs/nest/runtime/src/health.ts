import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Database, type Outage } from '@sluice/database';
import type { FastifyInstance } from 'fastify';

/** Anyone may probe, so the database is asked at most this often. */
const PROBE_MS = 500;

/** The probes, which every kind of process serves to anyone. */
@Injectable()
export class Health implements OnModuleInit, OnModuleDestroy {
  private serving = false;
  private probe: Promise<Outage | undefined> | undefined;

  constructor(
    private readonly http: HttpAdapterHost,
    private readonly database: Database,
  ) {}

  onModuleInit(): void {
    const fastify = this.http.httpAdapter.getInstance<FastifyInstance>();
    fastify.get('/healthz', () => ({ status: 'ok' }));
    fastify.get('/readyz', async (_, reply) => {
      const database = this.serving ? await this.outage() : undefined;
      return this.serving && !database ? { status: 'ok' } : reply.code(503).send({ status: 'unavailable', database });
    });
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
  private outage(): Promise<Outage | undefined> {
    return (this.probe ??= this.database.probe().finally(() => {
      setTimeout(() => (this.probe = undefined), PROBE_MS).unref();
    }));
  }
}
