import { hash, type KeyObject } from 'node:crypto';
import { Checkpoint } from '@sluice/contracts';
import { asObject, canonicalJson, isObject, type JsonObject, parseJson } from '@sluice/protocol';
import { type ChainHead, EMPTY_CHAIN } from '../records/chain.ts';
import { isSignedBy, keyIdOf } from './checkpoints.ts';

export type Verification =
  | {
      readonly intact: true;
      readonly first: number;
      readonly last: number;
      /** Records after this one are consistent with each other, but no signature vouches for them. */
      readonly signedThrough: number;
    }
  | {
      readonly intact: false;
      readonly seq: number;
      readonly file?: string;
      readonly line?: number;
      readonly reason: string;
    };

class Broken extends Error {
  constructor(
    readonly seq: number,
    reason: string,
  ) {
    super(reason);
  }
}

/** Checks a log's lines in constant memory, with no database. Lines are records, or checkpoints that follow theirs. */
export async function verifyChain(
  lines: AsyncIterable<string>,
  publicKey: KeyObject,
  checkpoint?: Checkpoint,
  onHead?: (head: ChainHead) => void,
): Promise<Verification> {
  const chain = new Chain(publicKey, checkpoint, onHead);
  let line: number | undefined;
  try {
    if (checkpoint) chain.checkSignature(checkpoint);
    for await (const text of lines) {
      line = (line ?? 0) + 1;
      if (text.trim()) chain.add(text);
    }
    line = undefined;
    return chain.end();
  } catch (error) {
    if (error instanceof Broken) return { intact: false, seq: error.seq, line, reason: error.message };
    throw error;
  }
}

class Chain {
  /** The first record follows this head. Unless it is the empty chain, a signature must vouch for it. */
  private start: ChainHead | undefined;
  private startIsSigned = false;
  private head: ChainHead = EMPTY_CHAIN;
  private signedThrough = 0;

  constructor(
    private readonly publicKey: KeyObject,
    private readonly given: Checkpoint | undefined,
    private readonly onHead: ((head: ChainHead) => void) | undefined,
  ) {}

  add(text: string): void {
    const value = parseLine(text);
    if (value?.type === 'checkpoint') this.addCheckpoint(value);
    else if (value && Number.isSafeInteger(value.seq)) this.addRecord(value, Number(value.seq));
    else throw new Broken(this.head.seq + 1, 'The line is not a record.');
  }

  end(): Verification {
    const { start, head, given } = this;
    if (!start) throw new Broken(1, 'The file has no records.');
    if (!this.startIsSigned) {
      throw new Broken(
        start.seq,
        `The log starts at ${start.seq + 1}, and no signed boundary accounts for the records before it.`,
      );
    }
    if (given && given.seq > head.seq) {
      throw new Broken(
        head.seq + 1,
        `The log ends at ${head.seq}, but the checkpoint is at ${given.seq}. Its tail was cut.`,
      );
    }
    if (given && given.seq < start.seq)
      throw new Broken(given.seq, 'The checkpoint is for a record before the first in this file.');
    return { intact: true, first: start.seq + 1, last: head.seq, signedThrough: this.signedThrough };
  }

  checkSignature(checkpoint: Checkpoint): void {
    if (isSignedBy(checkpoint, this.publicKey)) return;
    const ours = checkpoint.keyId === keyIdOf(this.publicKey);
    throw new Broken(
      checkpoint.seq,
      ours ? "The checkpoint's signature is wrong." : 'The checkpoint was signed with another key than the one given.',
    );
  }

  private addRecord({ hash: stated, ...record }: JsonObject, seq: number): void {
    if (!this.start) this.begin(seq === 1 ? EMPTY_CHAIN : { seq: seq - 1, hash: String(record.prevHash) });
    const expected = this.head.seq + 1;
    if (stated !== hash('sha256', canonicalJson(record)))
      throw new Broken(expected, 'Its content does not match its hash. It was edited.');
    if (seq !== expected)
      throw new Broken(expected, `It is missing or out of order: record ${seq} stands in its place.`);
    if (record.prevHash !== this.head.hash) {
      throw new Broken(
        Math.max(1, this.head.seq),
        `Record ${seq} does not follow from it. One of the two was replaced.`,
      );
    }
    this.head = { seq, hash: stated };
    this.onHead?.(this.head);
    if (this.given?.seq === seq) this.vouch(this.given);
    if (record.kind === 'audit.prune') this.accountForStart(asObject(record.detail).checkpoint);
  }

  private addCheckpoint(value: unknown): void {
    const checkpoint = this.read(value);
    if (!this.start) this.begin(checkpoint, true);
    else if (checkpoint.seq === this.head.seq) this.vouch(checkpoint);
    else if (checkpoint.seq > this.head.seq)
      throw new Broken(this.head.seq + 1, `It is missing before the checkpoint at ${checkpoint.seq}.`);
  }

  private begin(start: ChainHead, signed = false): void {
    this.start = this.head = start;
    this.onHead?.(start);
    this.startIsSigned = signed || start === EMPTY_CHAIN;
    if (this.given?.seq === start.seq) this.accountForStart(this.given);
  }

  private accountForStart(value: unknown): void {
    const boundary = this.read(value);
    if (boundary.seq === this.start!.seq && boundary.hash === this.start!.hash) this.startIsSigned = true;
  }

  private vouch(checkpoint: Checkpoint): void {
    if (checkpoint.hash !== this.head.hash) {
      throw new Broken(
        Math.max(this.signedThrough, this.start!.seq) + 1,
        `The chain was rewritten somewhere from here to record ${checkpoint.seq}, whose hash is not the signed one.`,
      );
    }
    this.signedThrough = checkpoint.seq;
  }

  private read(value: unknown): Checkpoint {
    const { data } = Checkpoint.loose().safeParse(value);
    if (!data) throw new Broken(this.head.seq + 1, 'A checkpoint there is malformed.');
    this.checkSignature(data);
    return data;
  }
}

function parseLine(text: string): JsonObject | undefined {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
