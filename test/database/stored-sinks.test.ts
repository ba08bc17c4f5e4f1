import { randomUUID } from 'node:crypto';
import { migrate } from '@sluice/database';
import { query } from '@sluice/testing';
import { expect, it } from 'vitest';
import { databaseOwnedBy } from './database-owned-by.ts';

const ACROSS = `SET sluice.across = 'on';`;

it("keeps release 0.1's sinks on the framing and the encoding that they sent", async () => {
  const url = await databaseOwnedBy('CREATEROLE');
  await migrate(url, 'prisma/migrations', '0020_sealing');
  const id = randomUUID();
  await query(
    url,
    `${ACROSS} INSERT INTO tenants (id, name, title, data_key) VALUES ('${id}', 'acme', '', '');
     INSERT INTO sinks (tenant_id, id, name, options, secrets, revision, delivered_seq)
     SELECT '${id}', gen_random_uuid(), type, jsonb_build_object('type', type), '', 1, 0
     FROM unnest(ARRAY['otlp', 'syslog', 'webhook']) type`,
  );
  await migrate(url, 'prisma/migrations');

  const across = `${url}?options=${encodeURIComponent('-c sluice.across=on')}`;
  expect(await query(across, 'SELECT options FROM sinks ORDER BY name')).toEqual([
    { options: { type: 'otlp', encoding: 'json' } },
    { options: { type: 'syslog', framing: 'octet-counting' } },
    { options: { type: 'webhook' } },
  ]);
});
