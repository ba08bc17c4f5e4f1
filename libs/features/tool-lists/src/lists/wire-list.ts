import { createHash } from 'node:crypto';
import { countingTokens, type Pausable } from '@sluice/catalog';
import { LIMITS } from '@sluice/contracts';
import { inSlices, nextTurn } from '@sluice/overload';
import { EncodedJson } from '@sluice/protocol';
import { countTokens } from '@sluice/tokens';
import { LRUCache } from 'lru-cache';

const CHUNK_LENGTH = 128 * 1024;

export interface ListSize {
  readonly entries: number;
  readonly bytes: number;
  /** Changes exactly when the list's bytes do. */
  readonly digest: string;
}

/** What is known of one list's content, which many callers of a tenant may have in common. */
interface Content {
  tokens?: Promise<number>;
  encoding?: Promise<EncodedJson> | undefined;
  /** The chunks that a client is still reading are found here, also when the cache has dropped them. */
  readonly chunks: WeakRef<Uint8Array>[];
}

// Both are keyed by tenant and digest.
const contents = new LRUCache<string, Content>({ max: 10_000 });
const encodings = new LRUCache<string, EncodedJson>({
  max: 10_000,
  maxSize: LIMITS.listCacheBytes,
  sizeCalculation: ({ byteLength }) => byteLength,
});

/** One list as it goes to clients. Each thing about it is worked out once, in its tenant's turns, and shared. */
export class WireList {
  private measuring: Promise<ListSize> | undefined;

  constructor(
    private readonly tenantId: string,
    /** Gives the JSON of each entry. It is called for each pass, so that no list is held as text. */
    private readonly entries: () => Iterable<string>,
  ) {}

  size(): Promise<ListSize> {
    return (this.measuring ??= this.run(measuring(this.entries())));
  }

  /** The o200k count of the list as compact JSON. */
  async tokens(): Promise<number> {
    const content = contentOf(await this.key());
    return (content.tokens ??= this.run(counting(this.entries())));
  }

  async encoded(): Promise<EncodedJson> {
    const key = await this.key();
    const cached = encodings.get(key);
    if (cached) return cached;
    const content = contentOf(key);
    return (content.encoding ??= this.encode(key, content).finally(() => (content.encoding = undefined)));
  }

  private async encode(key: string, { chunks: known }: Content): Promise<EncodedJson> {
    const { bytes } = await this.size();
    const left = new EncodedJson(known.flatMap((chunk) => chunk.deref() ?? []));
    const json = left.byteLength === bytes ? left : await this.run(encoding(this.entries(), known));
    encodings.set(key, json);
    return json;
  }

  private async key(): Promise<string> {
    return this.tenantId + (await this.size()).digest;
  }

  private async run<Result>(work: Pausable<Result>): Promise<Result> {
    await nextTurn(this.tenantId);
    return inSlices(this.tenantId, work);
  }
}

function contentOf(key: string): Content {
  const content = contents.get(key) ?? { chunks: [] };
  contents.set(key, content);
  return content;
}

function* measuring(all: Iterable<string>): Pausable<ListSize> {
  const hash = createHash('sha256');
  let [entries, bytes] = [0, '[]'.length];
  for (const json of all) {
    const text = entries++ === 0 ? json : `,${json}`;
    hash.update(text);
    bytes += Buffer.byteLength(text);
    yield;
  }
  return { entries, bytes, digest: hash.digest('hex') };
}

// Every entry begins with {" and a word, and the tokenizer always breaks before that word. So the pieces add up to the whole.
function* counting(all: Iterable<string>): Pausable<number> {
  let tokens = 0;
  let last: string | undefined;
  for (const json of all) {
    tokens += yield* countingTokens(last === undefined ? '[{"' : `${last.slice(2)},{"`);
    last = json;
  }
  return tokens + (last === undefined ? countTokens('[]') : yield* countingTokens(`${last.slice(2)}]`));
}

/** The same content is always cut at the same places, so a chunk that still exists is used again. */
function* encoding(all: Iterable<string>, known: WeakRef<Uint8Array>[]): Pausable<EncodedJson> {
  const chunks: Uint8Array[] = [];
  const add = (text: string) => {
    const chunk = known[chunks.length]?.deref() ?? new TextEncoder().encode(text);
    known[chunks.length] = new WeakRef(chunk);
    chunks.push(chunk);
  };
  let [text, separator] = ['[', ''];
  for (const json of all) {
    text += separator + json;
    separator = ',';
    if (text.length >= CHUNK_LENGTH) {
      add(text);
      text = '';
    }
    yield;
  }
  add(`${text}]`);
  return new EncodedJson(chunks);
}
