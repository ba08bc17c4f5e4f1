import { hash, verify } from 'node:crypto';
import { canonicalJson } from '@sluice/protocol';
import { SecretKey } from '@sluice/secrets';
import { expect, it } from 'vitest';
import { CheckpointSigner, EMPTY_CHAIN, newDraft, sealRecord, SYSTEM, verifyChain } from '../src/index.ts';

const tenant = { id: 'id', name: 'acme' };
const signer = new CheckpointSigner(SecretKey.generate());
const drafts = Array.from({ length: 8 }, (_, index) => ({
  ...newDraft('tool.call', SYSTEM),
  tool: `tool ${index} \u2028 é`,
}));

function chainOf(some, start = EMPTY_CHAIN) {
  let head = start;
  return some.map((draft) => (head = sealRecord(draft, tenant, head)));
}

const records = chainOf(drafts);
const lines = records.map(({ body }) => body);
const checkpointAt = (seq) => signer.sign(tenant, records[seq - 1]);
const check = (given, checkpoint = undefined, key = signer.publicKey) => verifyChain(given, key, checkpoint);
const rewritten = chainOf(drafts.with(2, { ...drafts[2], tool: 'other' })).map(({ body }) => body);

it('finds a whole log intact, and says how far it is signed', async () => {
  expect(await check(lines)).toEqual({ intact: true, first: 1, last: 8, signedThrough: 0 });
  expect(await check(lines, checkpointAt(5))).toMatchObject({ intact: true, signedThrough: 5 });
  expect(await check([...lines, JSON.stringify(checkpointAt(8)), ''])).toMatchObject({
    intact: true,
    signedThrough: 8,
  });
});

it.each([
  ['an edit', lines.with(2, lines[2].replace('tool 2', 'tool x')), 3],
  ['an added field', lines.with(2, lines[2].replace('{', '{"approved":true,')), 3],
  ['an edit with a new hash', lines.with(2, rewritten[2]), 3],
  ['a removal', lines.toSpliced(3, 1), 4],
  ['a removed start', lines.slice(2), 2],
  ['a swap', lines.with(4, lines[5]).with(5, lines[4]), 5],
  ['a repeat', lines.toSpliced(4, 0, lines[3]), 5],
  ['a torn line', lines.with(7, lines[7].slice(0, 50)), 8],
  ['an empty file', [], 1],
])('names the first bad record after %s', async (_, given, seq) => {
  expect(await check(given)).toMatchObject({ intact: false, seq });
});

it('needs a checkpoint to see a cut or rewritten tail', async () => {
  expect(await check(lines.slice(0, 6))).toMatchObject({ intact: true });
  expect(await check(lines.slice(0, 6), checkpointAt(8))).toMatchObject({ intact: false, seq: 7 });
  expect(await check(rewritten, checkpointAt(8))).toMatchObject({ intact: false });
});

it("refuses a forged checkpoint, and another key's", async () => {
  const other = new CheckpointSigner(SecretKey.generate());

  expect(await check(lines.slice(0, 6), { ...checkpointAt(8), seq: 6, hash: records[5].hash })).toMatchObject({
    intact: false,
  });
  expect(await check(lines, checkpointAt(8), other.publicKey)).toMatchObject({ intact: false });
});

it('takes a pruned start only at the signed boundary', async () => {
  const prune = { ...newDraft('audit.prune', SYSTEM), detail: { checkpoint: checkpointAt(3) } };
  const [{ body }] = chainOf([prune], records.at(-1));

  expect(await check([...lines.slice(3), body])).toMatchObject({ intact: true, first: 4, last: 9 });
  expect(await check([...lines.slice(4), body])).toMatchObject({ intact: false, seq: 4 });
});

it('signs as the docs say', () => {
  const { signature, ...rest } = checkpointAt(1);
  const message = Buffer.from(`sluice-checkpoint-v1\n${canonicalJson(rest)}`);

  expect(verify(null, message, signer.pem, Buffer.from(signature, 'base64'))).toBe(true);
  expect(rest.keyId).toBe(hash('sha256', Buffer.from(signer.pem.split('\n')[1], 'base64')).slice(0, 16));
});
