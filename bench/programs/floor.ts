// The audited floor: the least that any gateway with a durable log must do. It parses a call, commits a row, forwards
// the call, commits a second row and answers. It has no auth, policy, hashing or sealing.
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { Pool } from 'undici';
import { serveJson } from '../lib/serve-json.ts';

const [upstreamUrl, databaseUrl] = process.argv.slice(2);
const upstream = new Pool(new URL(upstreamUrl!).origin);
const database = new pg.Client(databaseUrl);
await database.connect();
await database.query(`CREATE TABLE floor_log (
  seq bigserial PRIMARY KEY, at timestamptz DEFAULT now(), call uuid, stage text, tool text, body text)`);

let gathering: { columns: string[][]; committed: Promise<unknown> } | undefined;
let lastCommit: Promise<unknown> = Promise.resolve();

/** Rows gather while the commit before theirs is in flight. */
function log(...row: string[]): Promise<unknown> {
  if (!gathering) {
    const columns: string[][] = [[], [], [], []];
    const committed = Promise.all([lastCommit, new Promise(setImmediate)]).then(() => {
      gathering = undefined;
      const text = `INSERT INTO floor_log (call, stage, tool, body)
                    SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[])`;
      return database.query({ name: 'log', text, values: columns });
    });
    gathering = { columns, committed };
    lastCommit = committed;
  }
  for (const [index, value] of row.entries()) gathering.columns[index]!.push(value);
  return gathering.committed;
}

serveJson(async (body, { host: _host, connection: _connection, ...headers }) => {
  const { name } = (JSON.parse(body) as { params: { name: string } }).params;
  const call = randomUUID();
  await log(call, 'intent', name, body);
  const answer = await (await upstream.request({ path: '/mcp', method: 'POST', headers, body })).body.text();
  JSON.parse(answer);
  await log(call, 'outcome', name, answer);
  return answer;
});
