import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { query, Stack, until } from '@sluice/testing';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runSluice } from '../cli/run-sluice.ts';
import type { Load } from './load.ts';
import { type Relay, startRelay } from './relay.ts';
import { type Scene, startScene } from './scene.ts';
import { fillWriteAheadLog, mountSmallDisk, type SmallDisk } from './small-disk.ts';
import { reconfigure, startSynchronousStandby } from './standby.ts';
import { ownPostgres } from './stores.ts';
import { isReady } from './topology.ts';

/** This is longer than any timeout of a call's own queries, and than a gateway may go unheard. */
const LONG_SILENCE_MS = 11_000;

const stack = new Stack();
let disk: SmallDisk;
/** This leads to the first primary, past the relay. */
let directUrl: string;
let network: Relay;
let scene: Scene;

// There is no Redis here, so that the queues and events meet each fault too.
beforeAll(async () => {
  disk = await mountSmallDisk(stack);
  directUrl = stack.own(await ownPostgres(join(disk.folder, 'postgres'))).url;
  network = stack.own(await startRelay(directUrl));
  scene = await startScene(stack, { databaseUrl: network.url });
});
afterAll(() => stack.stop());

const expectToSurvive: Scene['expectToSurvive'] = (fault) => scene.expectToSurvive(fault);

let writes = 0;
const write = () => scene.acme.tenant.admin.send('PUT', `roles/role-${++writes}`, { grants: [] });

async function expectRefusals(load: Load): Promise<void> {
  const { api, gateways, worker } = scene.topology;
  await Promise.all([
    until('a refusal', () => load.calls.some(({ ending }) => ending === 'audit.unavailable')),
    ...[api, ...gateways, worker].map(({ url }) => until(`${url}/readyz to fail`, async () => !(await isReady(url)))),
  ]);
}

/** Has the api's session take a tenant's lock, and the sealer's the log's, just after the network has gone. */
async function goSilentWithLocksHeld() {
  const blocker = new pg.Client(directUrl);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query('BEGIN; LOCK audit_records IN SHARE MODE');
  await blocker.query('SELECT FROM tenants WHERE id = $1 FOR NO KEY UPDATE', [scene.acme.tenant.id]);
  const writing = write();
  const waits = `SELECT DISTINCT locktype FROM pg_locks WHERE NOT granted AND locktype IN ('relation', 'transactionid')`;
  await until('both to wait', async () => (await query(directUrl, waits)).length === 2);
  network.goSilent();
  await blocker.query('COMMIT');
  return { writing };
}

describe('under load, service returns and every promise holds when', { timeout: 120_000 }, () => {
  it('packets to PostgreSQL are dropped for a while', async () => {
    await expectToSurvive({
      async strike(load) {
        network.goSilent();
        const [answer] = await Promise.all([write(), expectRefusals(load), sleep(LONG_SILENCE_MS)]);
        expect(answer).toMatchObject({ status: 503, body: { code: 'service.unavailable' } });
      },
      mend: () => network.passAll(),
      failsCalls: true,
    });
  });

  it('connections to PostgreSQL stay dead, and their sessions hold locks', async () => {
    await expectToSurvive({
      async strike() {
        const { writing } = await goSilentWithLocksHeld();
        network.passNewConnections();
        expect(await writing).toMatchObject({ status: 503, body: { code: 'service.unavailable' } });
      },
      failsCalls: true,
    });
    expect((await write()).status).toBe(201);
    network.passAll();
  });

  it('the disk has no room for tables', async () => {
    // The write-ahead log gets a fresh segment, so that the tables are the first to need room.
    await query(directUrl, `SELECT pg_switch_wal(), pg_logical_emit_message(true, 'test', '')`);
    await expectToSurvive({
      async strike(load) {
        await disk.fill();
        await expectRefusals(load);
        const refused = await until('a write to be refused', async () => {
          const answer = await write();
          return answer.status === 201 ? undefined : answer;
        });
        expect(refused).toMatchObject({
          status: 503,
          body: { code: 'database.full', detail: expect.stringContaining('disk is full') },
        });
        const { env, url } = scene.topology.api;
        for (const { output } of await Promise.all([runSluice(['doctor'], env), runSluice(['doctor', '--url', url])]))
          expect(output).toMatch(/FAIL {2}disk .*full/);
      },
      mend: () => disk.makeRoom(),
      failsCalls: true,
    });
    expect((await write()).status).toBe(201);
  });

  it('the disk has no room for the write-ahead log', async () => {
    await expectToSurvive({
      async strike(load) {
        await fillWriteAheadLog(disk, directUrl);
        await expectRefusals(load);
        expect((await write()).status).toBe(503);
      },
      async mend() {
        await disk.makeRoom();
        await until('PostgreSQL to start', () => query(directUrl, 'SELECT').catch(() => undefined));
      },
      failsCalls: true,
    });
    expect((await write()).status).toBe(201);
  });

  // This comes last, since it leaves the first primary behind.
  it('a standby is promoted, and the old primary stays up, read-only', async () => {
    const standbyUrl = await startSynchronousStandby(stack, directUrl);
    await expectToSurvive({
      async strike(load) {
        await reconfigure(directUrl, 'default_transaction_read_only', 'on');
        await expectRefusals(load);
      },
      async mend() {
        await query(standbyUrl, 'SELECT pg_promote()');
        network.leadTo(standbyUrl);
      },
      failsCalls: true,
    });
    expect((await write()).status).toBe(201);
    const sessions = `SELECT application_name FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`;
    expect(await query(directUrl, sessions)).toEqual([]);
  });
});
