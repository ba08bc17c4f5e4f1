import { hash } from 'node:crypto';
import { CheckpointSigner, EMPTY_CHAIN, newDraft, sealRecord, SYSTEM, verifyParts } from '@sluice/audit';
import { SecretKey } from '@sluice/secrets';
import { describe, expect, it } from 'vitest';
import { toObjects } from '../src/transports/s3-objects.ts';
import { openS3, regionOf } from '../src/transports/s3.ts';
import { batchOf, HOSTILE } from './events.ts';
import { mockReceiver, SIGN_IN_PAGE } from './mock-receiver.ts';

const tenant = { id: '7b1e9c52-3f0a-4d6b-9a77-0c5d2e8f4a11', name: 'acme' };
const signer = new CheckpointSigner(SecretKey.generate());
const sign = (head) => signer.sign(tenant, head);

// A record has the time at which its call began, so around midnight the date goes back and forth.
function chainOf(days, head = EMPTY_CHAIN) {
  return days.map((day) => {
    head = sealRecord(
      { ...newDraft('tool.call', SYSTEM), tool: HOSTILE, time: `2026-12-${day}T00:00:00.000Z` },
      tenant,
      head,
    );
    return JSON.parse(head.body);
  });
}
const log = chainOf([24, 24, 25, 24, 25, 25, 25, 25, 25]);
const objectsOf = (first, last, records = log) =>
  toObjects({ records: records.slice(first - 1, last), checkpoints: [], sign }, { format: 'native' });

function verify(objects, checkpoint = undefined) {
  const parts = objects.map(({ key, text }) => ({ file: key.split('/').at(-1), lines: text.split('\n') }));
  return verifyParts(
    parts.toSorted((a, b) => a.file.localeCompare(b.file)),
    signer.publicKey,
    checkpoint,
  );
}

describe("a bucket's objects", () => {
  const [early, middle, late] = [objectsOf(1, 5), objectsOf(6, 7), objectsOf(8, 9)];
  const edited = (change) => [{ ...middle[0], text: change(middle[0].text) }];
  const forked = [...log.slice(0, 6), ...chainOf([25, 25, 25], log[5])];

  it('are by date, and under the same names when a batch is repeated', () => {
    expect(early.map(({ key }) => key.replace(/0{15}|-\w{12}(?=\.)/g, ''))).toEqual([
      'acme-7b1e9c52/2026/12/24/1-2.ndjson.gz',
      'acme-7b1e9c52/2026/12/25/3-3.ndjson.gz',
      'acme-7b1e9c52/2026/12/24/4-4.ndjson.gz',
      'acme-7b1e9c52/2026/12/25/5-5.ndjson.gz',
    ]);
    expect(objectsOf(6, 7)[0].key).toBe(middle[0].key);
    expect(objectsOf(6, 7, forked)[0].key).not.toBe(middle[0].key);
  });

  it.each([
    ['from the first record', [...early, ...middle, ...late], 1],
    ['from wherever the sink began', [...middle, ...late], 6],
    ['with the overlaps of a replay', [...early, ...middle, ...late, ...objectsOf(5, 9), ...objectsOf(7, 8)], 1],
  ])('verify %s', async (_, objects, first) => {
    expect(await verify(objects, sign(log[7]))).toEqual({ intact: true, first, last: 9, signedThrough: 9 });
  });

  it.each([
    ['a missing object', [], 6],
    ['an edit', edited((text) => text.replace('"admitted"', '"refused"')), 6],
    ['an edit in a second copy', [...middle, ...edited((text) => text.replace('"admitted"', '"refused"'))], 6],
    ['a cut object', edited((text) => text.split('\n').slice(0, 2).join('\n')), 6],
    ["another branch's records", objectsOf(6, 7, forked), 7],
    ['a renamed object', [...middle, { ...early[0], key: '0000000000000007-x' }], 1],
  ])('show %s', async (_, objects, seq) => {
    expect(await verify([...early, ...objects, ...late])).toMatchObject({ intact: false, seq });
  });

  it.each([
    ['a cut tail', sign(log[8]), 8],
    ['another history', sign(forked[6]), 7],
    ['another key', new CheckpointSigner(SecretKey.generate()).sign(tenant, log[1]), 2],
  ])('show %s against a checkpoint', async (_, checkpoint, seq) => {
    expect(await verify([...early, ...middle], checkpoint)).toMatchObject({ intact: false, seq });
  });
});

describe('S3', () => {
  const target = { url: '/bucket/logs/', accessKeyId: 'AKID', secretAccessKey: 's3cret', region: 'eu-west-1' };

  it('gets a signed request with a checksum, and with the headers of the sink signed too', async () => {
    const headers = { 'X-Amz-Storage-Class': 'STANDARD_IA' };
    const { transport, requests } = await mockReceiver(openS3, () => [200, '', { etag: '"1"' }], {
      ...target,
      headers,
    });

    expect(await transport.send({ records: log.slice(0, 2), checkpoints: [], sign })).toMatchObject({
      status: 'delivered',
    });
    expect(requests).toMatchObject([{ method: 'PUT', path: `/bucket/logs/${objectsOf(1, 2)[0].key}` }]);
    expect(requests[0].headers).toMatchObject({
      authorization: expect.stringMatching(
        /^AWS4-HMAC-SHA256 Credential=AKID\/\d{8}\/eu-west-1\/s3\/.*x-amz-storage-class/,
      ),
      'content-md5': hash('md5', requests[0].bytes, 'base64'),
      'x-amz-content-sha256': hash('sha256', requests[0].bytes),
    });
  });

  it.each([
    [[200, SIGN_IN_PAGE, { etag: '"1"' }], 'web page'],
    [[200, ''], "not S3's answer"],
    [
      [301, '<Error><Code>PermanentRedirect</Code></Error>', { 'x-amz-bucket-region': 'eu-north-1' }],
      'region is eu-north-1',
    ],
    [[403, '<Error><Code>AccessDenied</Code><Message>Not s3cret</Message></Error>'], 'AccessDenied: Not ***'],
  ])('has stored nothing if it answers %j', async (reply, words) => {
    const { transport } = await mockReceiver(openS3, () => reply, target);
    expect(await transport.send(batchOf(1))).toMatchObject({ status: 'retry', error: expect.stringContaining(words) });
  });

  it.each([
    ['my-eu-west-2.s3.ap-southeast-1.amazonaws.com', 'ap-southeast-1'],
    ['s3-fips.dualstack.us-gov-west-1.amazonaws.com', 'us-gov-west-1'],
    ['b.s3-eu-west-1.amazonaws.com', 'eu-west-1'],
    ['s3.cn-north-1.amazonaws.com.cn', 'cn-north-1'],
    ['b.vpce-1a-2b.s3.us-west-2.vpce.amazonaws.com', 'us-west-2'],
    ['my-eu-west-2.s3.amazonaws.com', 'us-east-1'],
    ['store.example', 'us-east-1'],
  ])('at %s is in %s', (host, region) => expect(regionOf({ url: `https://${host}` })).toBe(region));
});
